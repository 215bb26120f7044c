#include <utility>

#include "passes/passes.h"

namespace nngen {

void put_shares_first(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  const auto transposed_shares = [&](ValueId value) -> ValueId {
    const auto* turn = producers[value] ? std::get_if<Transpose>(&producers[value]->op) : nullptr;
    if (!turn || turn->permutation != swap_matrix_axes.permutation) return -1;
    const Node* source = producers[producers[value]->inputs[0]];
    const auto* softmax = source ? std::get_if<Softmax>(&source->op) : nullptr;
    return softmax && softmax->axis == 2 && !softmax->logarithm ? source->output : -1;
  };
  for (const Node& node : std::exchange(graph.nodes, {})) {
    const ValueId shares = std::holds_alternative<MatMul>(node.op) ? transposed_shares(node.inputs[1]) : -1;
    if (shares < 0) {
      graph.nodes.push_back(node);
      continue;
    }
    const ValueId values = add_moved_node(graph, swap_matrix_axes, {node.inputs[0]}, node);
    const ValueId product = add_moved_node(graph, node.op, {shares, values}, node);
    graph.nodes.push_back({swap_matrix_axes, {product}, node.output});
  }
}

}  // namespace nngen
