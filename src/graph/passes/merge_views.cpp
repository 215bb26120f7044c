#include "graph/passes/passes.h"

namespace nngen {

void merge_views(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  for (Node& node : graph.nodes) {
    const Node* earlier = producers[node.inputs[0]];
    if (!earlier || earlier->op.index() != node.op.index()) continue;
    if (auto* transpose = std::get_if<Transpose>(&node.op)) {
      for (int& axis : transpose->permutation) axis = std::get<Transpose>(earlier->op).permutation[axis];
    } else if (!std::holds_alternative<Reshape>(node.op)) {
      continue;
    }
    node.inputs = earlier->inputs;
    absorb_earlier(node, *earlier);
  }
}

}  // namespace nngen
