#pragma once

#include <optional>

#include "graph/graph.h"
#include "quantize/layers/scalar_function.h"

namespace nngen {

// A node as it stands, or a function of one tensor that stands for several nodes.
struct CollapsedNode : Node {
  std::optional<ScalarFunction> function;  // If set, op means nothing, and there is one input.
};

// Collapses each group of Unary and Binary nodes that depends on one tensor and scalars only.
std::vector<CollapsedNode> collapse_functions(const Graph& graph);

}  // namespace nngen
