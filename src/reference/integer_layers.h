#pragma once

#include "graph/integer_graph.h"

namespace nngen {

// One layer's output codes. `operands` follows layer.inputs.
CodeTensor run_layer(const IntegerGraph& graph, const Layer& layer,
                     const std::vector<const CodeTensor*>& operands);

}  // namespace nngen
