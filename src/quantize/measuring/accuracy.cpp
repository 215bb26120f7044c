#include "quantize/measuring/accuracy.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

constexpr double macs_per_element = 50;  // What making and moving one value costs a processor.
constexpr double patience_in_macs = 2e11;

}  // namespace

void Energies::add(const FloatTensor& expected, const FloatTensor& actual) {
  ensure(expected.data.size() == actual.data.size(), "compared tensors have one size");
  for (size_t i = 0; i < expected.data.size(); ++i) {
    const double value = expected.data[i], error = value - actual.data[i];
    signal += value * value;
    noise += error * error;
  }
}

double Energies::ratio_db() const {
  return noise == 0 ? std::numeric_limits<double>::infinity() : 10 * std::log10(signal / noise);
}

double sqnr_db(const FloatTensor& expected, const FloatTensor& actual) {
  Energies energies;
  energies.add(expected, actual);
  return energies.ratio_db();
}

Yardstick::Yardstick(const Graph& graph, std::vector<Frame> frames) : frames_(std::move(frames)) {
  for (const Frame& frame : frames_) expected_.push_back(run_float(graph, frame));
  for (const Node& node : graph.nodes) {
    double macs = macs_per_element;
    if (std::holds_alternative<Conv>(node.op)) {
      const Shape& weights = graph.shape(node.inputs[1]);
      macs += static_cast<double>(weights[1] * weights[2] * weights[3]);
    }
    work_ += macs * static_cast<double>(element_count(graph.shape(node.output)));
  }
}

std::vector<Energies> Yardstick::measure(const std::function<Frame(size_t)>& run, size_t count) const {
  std::vector<Energies> outputs(expected_.at(0).size());
  for (size_t frame = 0; frame < count; ++frame) {
    const Frame actual = run(frame);
    for (size_t output = 0; output < outputs.size(); ++output)
      outputs[output].add(expected_[frame][output], actual[output]);
  }
  return outputs;
}

std::vector<double> Yardstick::sqnr_db(const IntegerGraph& quantized) const {
  const auto run = [&](size_t frame) {
    return dequantize_outputs(quantized, run_integer(quantized, quantize_inputs(quantized, frames_[frame])));
  };
  std::vector<double> ratios;
  for (const Energies& output : measure(run, frames_.size())) ratios.push_back(output.ratio_db());
  return ratios;
}

size_t Yardstick::affordable_frames(size_t runs) const {
  return static_cast<size_t>(std::clamp<double>(patience_in_macs / (work_ * runs + 1), 1, frames_.size()));
}

std::vector<double> output_sqnr_db(const Graph& graph, const IntegerGraph& quantized,
                                   const std::vector<Frame>& frames) {
  return Yardstick(graph, frames).sqnr_db(quantized);
}

}  // namespace nngen
