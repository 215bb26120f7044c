#include "quantize/quantize.h"

#include "quantize/correct_biases.h"

namespace nngen {

IntegerGraph quantize(const Graph& graph, const FrameSource& calibration, const QuantizeOptions& options) {
  const CalibratedNetwork network = calibrate_network(graph, calibration, options);
  EncodedGraph encoded = encode_network(network, {options.precision});
  if (corrects_biases(options))
    correct_biases(encoded.graph, encoded.planned, network, calibration, options.progress);
  return std::move(encoded.graph);
}

}  // namespace nngen
