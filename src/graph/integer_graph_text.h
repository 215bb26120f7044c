#pragma once

#include "graph/integer_graph.h"

namespace nngen {

// Each layer with its result's format, and the range of its weights and of its epilogue's numbers.
std::string integer_graph_text(const IntegerGraph& graph);

}  // namespace nngen
