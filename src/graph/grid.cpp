#include "graph/graph.h"
#include "graph/operator_kinds.h"

namespace nngen {

Grids find_grids(const Graph& graph) {
  Grids grids(graph.values.size());
  std::vector<const FloatTensor*> fills;  // Constants, and what is made by moving one.
  fills.reserve(grids.size());
  for (const Value& value : graph.values) fills.push_back(value.constant.get());
  for (const Port& input : graph.inputs) grids[input.value] = input.grid;

  for (const Node& node : graph.nodes) {
    grids[node.output] = grid_of(node.op);
    if (!keeps_codes(node.op)) continue;
    if (node.inputs.size() == 1) fills[node.output] = fills[node.inputs[0]];
    const auto leader =
        std::ranges::find_if(node.inputs, [&](ValueId input) { return grids[input].has_value(); });
    if (leader == node.inputs.end()) continue;
    const Grid grid = grids[*leader].value_or(Grid{});
    const auto agrees = [&](ValueId input) {
      if (!fills[input]) return grids[input] == grid;
      return std::ranges::all_of(fills[input]->data, [&](float x) { return grid.nearest(x) == x; });
    };
    if (std::ranges::all_of(node.inputs, agrees)) grids[node.output] = grid;
  }
  return grids;
}

}  // namespace nngen
