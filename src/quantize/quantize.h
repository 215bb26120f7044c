#pragma once

#include "base/frame_source.h"
#include "graph/integer_graph.h"
#include "quantize/options.h"

namespace nngen {

// Fuses a simplified graph into layers, and chooses their scales from the calibration frames.
IntegerGraph quantize(const Graph& graph, const FrameSource& calibration,
                      const QuantizeOptions& options = {});

}  // namespace nngen
