#pragma once

#include "base/range.h"
#include "graph/graph.h"

namespace nngen {

// The bounds of an element-wise or code-keeping node's result, from those of the graph's values so far.
Range bound_of(const Node& node, const std::vector<Range>& bounds);

}  // namespace nngen
