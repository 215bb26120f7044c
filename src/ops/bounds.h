#pragma once

#include "base/range.h"
#include "graph/graph.h"

namespace nngen {

// The bounds of an element-wise or code-keeping node's result, from those of the graph's values so far.
Range bound_of(const Node& node, const std::vector<Range>& bounds);

// For each value, what the operators prove of it whatever the inputs are, such as 0 to 1 after a sigmoid.
std::vector<Range> proven_bounds(const Graph& graph);

}  // namespace nngen
