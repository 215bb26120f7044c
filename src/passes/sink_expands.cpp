#include <utility>

#include "passes/passes.h"

namespace nngen {

void sink_expands(Graph& graph) {
  std::vector<ValueId> repeated(graph.values.size());
  std::iota(repeated.begin(), repeated.end(), 0);
  const auto is_constant = [&](ValueId value) { return graph.values[value].constant != nullptr; };
  for (const Node& node : std::exchange(graph.nodes, {})) {
    if (std::holds_alternative<Expand>(node.op) && !is_constant(node.inputs[0]))
      repeated[node.output] = repeated[node.inputs[0]];
    std::vector<ValueId> operands = node.inputs;
    if (std::holds_alternative<Softmax>(node.op) && operands.size() == 2) operands[1] = repeated[operands[1]];
    if (is_element_wise(node.op) && !grid_of(node.op)) {
      for (ValueId& operand : operands) operand = repeated[operand];
    }
    if (operands == node.inputs) {
      graph.nodes.push_back(node);
      continue;
    }
    const ValueId result = add_moved_node(graph, node.op, operands, node);
    if (graph.shape(result) == graph.shape(node.output)) {
      graph.nodes.back().output = node.output;
    } else {
      graph.nodes.push_back({Expand{graph.shape(node.output)}, {result}, node.output});
      repeated[node.output] = result;
    }
  }
}

}  // namespace nngen
