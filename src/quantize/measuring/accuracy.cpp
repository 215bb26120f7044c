#include "quantize/measuring/accuracy.h"

#include "quantize/calibration/effort.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {

Yardstick::Yardstick(const Graph& graph, std::vector<Frame> frames)
    : parts_(find_output_parts(graph)), work_(float_run_work(graph)) {
  for (Frame& frame : frames) add(graph, std::move(frame));
}

void Yardstick::add(const Graph& graph, Frame frame) {
  expected_.push_back(run_float(graph, frame));
  frames_.push_back(std::move(frame));
}

double Yardstick::peak(size_t output) const {
  float peak = 0;
  for (const Frame& results : expected_) {
    for (const float value : results[output].data) peak = std::max(peak, std::abs(value));
  }
  return peak;
}

std::vector<OutputFigure> Yardstick::measure(const std::function<Frame(size_t)>& run, size_t count) const {
  std::vector<OutputTally> tallies(parts_.begin(), parts_.end());
  for (size_t frame = 0; frame < count; ++frame) {
    const Frame actual = run(frame);
    for (size_t output = 0; output < tallies.size(); ++output)
      tallies[output].add(expected_[frame][output], actual[output]);
  }
  std::vector<OutputFigure> figures(tallies.size());
  std::ranges::transform(tallies, figures.begin(), &OutputTally::figure);
  return figures;
}

double Yardstick::worst_merit_db(const IntegerGraph& quantized) const {
  const auto figures =
      measure([&](size_t frame) { return run_quantized(quantized, frames_[frame]); }, frames_.size());
  return figures[worst_output(figures)].merit_db();
}

size_t Yardstick::affordable_frames(size_t runs) const {
  constexpr double patience_in_macs = 2e11;
  return static_cast<size_t>(std::clamp<double>(patience_in_macs / (work_ * runs + 1), 1, frames_.size()));
}

Frame run_quantized(const IntegerGraph& graph, const Frame& frame) {
  return dequantize_outputs(graph, run_integer(graph, quantize_inputs(graph, frame)));
}

}  // namespace nngen
