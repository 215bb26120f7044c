#include "quantize/quantize.h"

#include "quantize/calibrated.h"

namespace nngen {

IntegerGraph quantize(const Graph& graph, const FrameSource& calibration, const QuantizeOptions& options) {
  return encode_network(calibrate_network(graph, calibration, options), {options.precision}).graph;
}

}  // namespace nngen
