#pragma once

#include "quantize/choices/formats.h"
#include "quantize/layers/precision.h"

namespace nngen {

struct EncodedGraph {
  IntegerGraph graph;
  std::vector<ValueId> planned;  // For each of its values, the plan's ValueId.
  KeptWeights kept;
  std::vector<Range> weight_scales;  // For each layer, over its filters.
};

// Writes the plan in integers. The result holds only the values that its layers and ports use.
EncodedGraph encode_graph(const Plan& plan, const Formats& formats, const Statistics& statistics,
                          const WidthChoice& widths);

}  // namespace nngen
