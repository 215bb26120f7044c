#include "passes/passes.h"

namespace nngen {

void remove_dead_nodes(Graph& graph) {
  std::vector<bool> live(graph.values.size());
  for (const Port& port : graph.inputs) live[port.value] = true;
  for (const Port& port : graph.outputs) live[port.value] = true;
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    if (!live[graph.nodes[i].output]) continue;
    for (const ValueId input : graph.nodes[i].inputs) live[input] = true;
  }
  std::erase_if(graph.nodes, [&](const Node& node) { return !live[node.output]; });

  std::vector<ValueId> new_id(graph.values.size());
  std::vector<Value> kept;
  for (size_t value = 0; value < graph.values.size(); ++value) {
    new_id[value] = static_cast<ValueId>(kept.size());
    if (live[value]) kept.push_back(std::move(graph.values[value]));
  }
  graph.values = std::move(kept);
  for (Node& node : graph.nodes) {
    for (ValueId& input : node.inputs) input = new_id[input];
    node.output = new_id[node.output];
  }
  for (Port& port : graph.inputs) port.value = new_id[port.value];
  for (Port& port : graph.outputs) port.value = new_id[port.value];
}

}  // namespace nngen
