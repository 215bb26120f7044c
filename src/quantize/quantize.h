#pragma once

#include <vector>

#include "base/progress.h"
#include "graph/integer_graph.h"
#include "quantize/precision.h"

namespace nngen {

struct QuantizeOptions {
  Precision precision = Precision::int8;
  Progress progress;
};

// Fuses a simplified graph into layers, and chooses their scales from the calibration frames.
IntegerGraph quantize(const Graph& graph, const std::vector<Frame>& calibration,
                      const QuantizeOptions& options = {});

}  // namespace nngen
