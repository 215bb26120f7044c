#pragma once

#include "quantize/calibrated.h"

namespace nngen {

// The scheduler's estimate for a graph, or infinity if the graph does not fit.
using CycleEstimator = std::function<double(const IntegerGraph&)>;

struct Quantized {
  CalibratedNetwork network;
  EncodedGraph encoded;
  std::optional<double> unwidened_cycles;  // If anything was widened.
  WidthChoice widths;
};

// 8 bits, but for the nodes named, and for the few places where more bits save much accuracy for few cycles.
// The inputs keep their widths.
Quantized quantize_balanced(const CalibratedNetwork& observed, const NodePrecisions& nodes,
                            const QuantizeOptions& options, const CycleEstimator& cycles_of);

}  // namespace nngen
