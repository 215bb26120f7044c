#include <utility>

#include "graph/operator_kinds.h"
#include "ops/elementwise.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr int longest_climb =
    16;  // Each hoist repeats the nodes that it passes, and the pass must stay linear.

class RoundingHoister {
 public:
  explicit RoundingHoister(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        grids_(find_grids(graph)),
        nodes_(std::exchange(graph.nodes, {})),
        producers_(graph.values.size()) {
    for (const Node& node : nodes_) producers_[node.output] = &node;
  }

  void run() {
    for (const Node& node : nodes_) {
      const std::optional<Grid> grid = grid_of(node.op);
      if (!grid) {
        graph_.nodes.push_back(node);
        continue;
      }
      const ValueId result = rounded(node.inputs[0], *grid, node, longest_climb);
      graph_.nodes.push_back({Reshape{graph_.shape(result)}, {result}, node.output, node.sources});
    }
  }

 private:
  ValueId rounded(ValueId value, const Grid& grid, const Node& origin, int climb) {
    if (grids_[value] == grid) return value;
    if (const Value known = graph_.values[value]; known.constant)
      return graph_.add_constant(evaluate(grid.rounding(), *known.constant), known.name);
    const Node* producer = producers_[value];
    if (uses_[value] == 1 && !producer) {
      Port& input = *std::ranges::find(graph_.inputs, value, &Port::value);
      if (!is_integer_type(input.type)) {
        input.grid = grid;  // The host rounds.
        return value;
      }
    }
    if (uses_[value] == 1 && producer && climb > 0 && narrows_an_input(*producer, grid)) {
      const ValueId by_host = rounded(producer->inputs[0], grid, origin, climb - 1);
      value = add_moved_node(graph_, producer->op, {by_host}, *producer);
      return add_moved_node(graph_, grid.rounding(), {value}, origin);
    }
    if (uses_[value] > 1 || !producer || climb == 0 || !can_pass(*producer))
      return add_moved_node(graph_, grid.rounding(), {value}, origin);
    std::vector<ValueId> operands;
    operands.reserve(producer->inputs.size());
    for (const ValueId input : producer->inputs) operands.push_back(rounded(input, grid, origin, climb - 1));
    return add_moved_node(graph_, producer->op, operands, *producer);
  }

  // A clip to some of the grid's codes, as for 4 bits. If the host rounds first, the input needs no
  // calibration.
  bool narrows_an_input(const Node& node, const Grid& grid) const {
    const auto* clip = std::get_if<Unary>(&node.op);
    if (!clip || clip->kind != Unary::Kind::clip || grid.nearest(clip->alpha) != clip->alpha ||
        grid.nearest(clip->beta) != clip->beta)
      return false;
    ValueId value = node.inputs[0];
    for (int climb = 0; climb < longest_climb && uses_[value] == 1 && !grids_[value]; ++climb) {
      const Node* view = producers_[value];
      if (!view) return true;
      if (!is_movement(view->op) || view->inputs.size() > 1) break;
      value = view->inputs[0];
    }
    return false;
  }

  // Above a view of a tensor that others read too, rounding would take a pass over all of it.
  bool can_pass(const Node& node) const {
    const ValueId first = node.inputs[0];
    return keeps_codes(node.op) &&
           (std::holds_alternative<Concat>(node.op) || uses_[first] == 1 || graph_.values[first].constant);
  }

  Graph& graph_;
  std::vector<int> uses_;
  Grids grids_;
  std::vector<Node> nodes_;
  std::vector<const Node*> producers_;
};

}  // namespace

void hoist_rounding(Graph& graph) { RoundingHoister(graph).run(); }

}  // namespace nngen
