#include <algorithm>

#include "base/overloaded.h"
#include "passes/passes.h"

namespace nngen {
namespace {

bool moves_nothing(const Graph& graph, const Node& node) {
  const Shape& shape = graph.shape(node.output);
  if (node.inputs.size() != 1 || graph.shape(node.inputs[0]) != shape) return false;
  const Overloaded keeps_order{
      [](const Reshape&) { return true; },
      [](const Expand&) { return true; },
      [](const Concat&) { return true; },
      [](const Transpose& op) { return std::ranges::is_sorted(op.permutation); },
      [](const Slice& op) { return std::ranges::all_of(op.start, [](int64_t start) { return start == 0; }); },
      [](const auto&) { return false; },
  };
  return std::visit(keeps_order, node.op);
}

}  // namespace

void remove_identities(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  std::vector<bool> is_output(graph.values.size());
  for (const Port& port : graph.outputs) is_output[port.value] = true;
  std::vector<ValueId> replacement(graph.values.size());
  std::iota(replacement.begin(), replacement.end(), 0);

  for (Node& node : graph.nodes) {
    for (ValueId& input : node.inputs) input = replacement[input];
    if (!moves_nothing(graph, node)) continue;
    const ValueId source = node.inputs[0];
    if (is_output[node.output]) {
      if (!producers[source] || is_output[source]) continue;
      is_output[source] = true;
      graph.values[source].name = graph.values[node.output].name;
    }
    replacement[node.output] = source;
  }
  for (Port& port : graph.outputs) port.value = replacement[port.value];
}

}  // namespace nngen
