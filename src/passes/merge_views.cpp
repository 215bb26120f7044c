#include <algorithm>

#include "passes/passes.h"

namespace nngen {
namespace {

bool keeps_element_order(const Graph& graph, const Node& node) {
  const auto* transpose = std::get_if<Transpose>(&node.op);
  if (!transpose) return std::holds_alternative<Reshape>(node.op);
  std::vector<int> axes = transpose->permutation;
  std::erase_if(axes, [&](int axis) { return graph.shape(node.inputs[0])[axis] == 1; });
  return std::ranges::is_sorted(axes);
}

}  // namespace

void merge_views(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  for (Node& node : graph.nodes) {
    const Node* earlier = producers[node.inputs[0]];
    if (!earlier) continue;
    auto* transpose = std::get_if<Transpose>(&node.op);
    if (transpose && std::holds_alternative<Transpose>(earlier->op)) {
      for (int& axis : transpose->permutation) axis = std::get<Transpose>(earlier->op).permutation[axis];
    } else if (keeps_element_order(graph, node) && keeps_element_order(graph, *earlier)) {
      node.op = Reshape{graph.shape(node.output)};
    } else {
      continue;
    }
    node.inputs = earlier->inputs;
    absorb_earlier(node, *earlier);
  }
}

}  // namespace nngen
