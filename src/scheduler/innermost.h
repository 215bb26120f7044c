#pragma once

#include <vector>

#include "graph/integer_graph.h"

namespace nngen {

// Chooses for each value the axis that is fastest in memory (-1 for a scalar). Convolutions want channels
// there, and everything else follows its neighbours, because changing that axis moves one element a cycle.
std::vector<int> choose_innermost_axes(const IntegerGraph& graph);

}  // namespace nngen
