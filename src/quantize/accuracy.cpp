#include "quantize/accuracy.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

struct Energies {
  double signal = 0, noise = 0;

  void add(const FloatTensor& expected, const FloatTensor& actual) {
    ensure(expected.data.size() == actual.data.size(), "compared tensors have one size");
    for (size_t i = 0; i < expected.data.size(); ++i) {
      const double value = expected.data[i], error = value - actual.data[i];
      signal += value * value;
      noise += error * error;
    }
  }
  double ratio_db() const {
    return noise == 0 ? std::numeric_limits<double>::infinity() : 10 * std::log10(signal / noise);
  }
};

}  // namespace

double sqnr_db(const FloatTensor& expected, const FloatTensor& actual) {
  Energies energies;
  energies.add(expected, actual);
  return energies.ratio_db();
}

std::vector<double> output_sqnr_db(const Graph& graph, const IntegerGraph& quantized,
                                   const std::vector<Frame>& frames) {
  std::vector<Energies> outputs(graph.outputs.size());
  for (const Frame& frame : frames) {
    const Frame expected = run_float(graph, frame);
    const Frame actual =
        dequantize_outputs(quantized, run_integer(quantized, quantize_inputs(quantized, frame)));
    for (size_t output = 0; output < outputs.size(); ++output)
      outputs[output].add(expected[output], actual[output]);
  }
  std::vector<double> ratios(outputs.size());
  std::ranges::transform(outputs, ratios.begin(), &Energies::ratio_db);
  return ratios;
}

}  // namespace nngen
