#pragma once

#include "graph/graph.h"

namespace nngen {

// Rewrites a graph into a cheaper one of the same float meaning and the same ports.
Graph simplify(Graph graph);

}  // namespace nngen
