#include <algorithm>
#include <optional>
#include <utility>

#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

using ViewChain = std::vector<const Node*>;

constexpr size_t longest_view_chain = 8;  // Each hoist repeats the chain, and the pass must stay linear.

// Whether values that a Slice drops can pass through without becoming huge or undefined.
bool is_tame_everywhere(const Graph& graph, const Node& node) {
  if (const auto* binary = std::get_if<Binary>(&node.op)) {
    return binary->kind != Binary::Kind::divide || graph.values[node.inputs[1]].constant;
  }
  using enum Unary::Kind;
  return std::ranges::count(std::array{power, exp, log, sqrt, reciprocal, asin},
                            std::get<Unary>(node.op).kind) == 0;
}

Shape without_unit_axes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// The scalar or per-channel constant that does to a tensor of `shape` what `constant` does to its view.
std::optional<FloatTensor> constant_before_views(const FloatTensor& constant, const Shape& shape,
                                                 const ViewChain& views) {
  Shape small(shape.size(), 1);
  if (constant.data.size() == 1) return FloatTensor{small, constant.data};
  if (shape.size() < 2 || std::ssize(constant.data) > shape[1]) return std::nullopt;
  small[1] = shape[1];

  Tensor<int> channels{small, std::vector<int>(shape[1])};
  std::iota(channels.data.begin(), channels.data.end(), 0);
  channels = move_data(Expand{shape}, channels);
  for (const Node* view : views) {
    std::visit(
        [&]<typename Op>(const Op& op) {
          if constexpr (ViewOperator<Op>) channels = move_data(op, channels);
        },
        view->op);
  }
  const FloatTensor spread = move_data(Expand{channels.shape}, constant);
  std::vector<std::optional<float>> by_channel(shape[1]);
  for (size_t index = 0; index < spread.data.size(); ++index) {
    std::optional<float>& known = by_channel[channels.data[index]];
    if (known && *known != spread.data[index]) return std::nullopt;
    known = spread.data[index];
  }
  FloatTensor result{small};
  for (const std::optional<float>& value : by_channel) {
    if (!value) return std::nullopt;
    result.data.push_back(*value);
  }
  return result;
}

class ViewHoister {
 public:
  explicit ViewHoister(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        function_inputs_(find_function_inputs(graph)),
        nodes_(std::exchange(graph.nodes, {})),
        origins_(graph.values.size()) {}

  void run() {
    for (const Node& node : nodes_) {
      if (is_element_wise(node.op) && (hoist_function(node) || hoist_residual(node))) continue;
      graph_.nodes.push_back(node);
      origins_[node.output] = can_take_element_wise(node.op) ? Origin{node.output} : follow_view(node);
    }
  }

 private:
  // A value is these views of a layer's result.
  struct Origin {
    ValueId result = -1;
    ViewChain views;
  };

  Origin follow_view(const Node& node) const {
    const bool is_view = std::holds_alternative<Reshape>(node.op) ||
                         std::holds_alternative<Transpose>(node.op) || std::holds_alternative<Slice>(node.op);
    Origin origin = origins_[node.inputs[0]];
    if (!is_view || origin.result < 0 || uses_[node.inputs[0]] != 1) return {};
    const bool keeps_most = 2 * size(node.output) > size(origin.result);
    if (!keeps_most || origin.views.size() == longest_view_chain) return {};
    origin.views.push_back(&node);
    return origin;
  }

  bool hoist_function(const Node& node) {
    const auto lead = std::ranges::find_if(node.inputs, [&](ValueId input) {
      return function_inputs_[input] && !origins_[input].views.empty();
    });
    if (lead == node.inputs.end()) return false;
    const Origin origin = origins_[*lead];
    if (size(origin.result) != size(*lead) && !is_tame_everywhere(graph_, node)) return false;

    std::vector<ValueId> operands;
    for (const ValueId input : node.inputs) {
      if (const Value value = graph_.values[input]; value.constant) {
        auto moved = constant_before_views(*value.constant, graph_.shape(origin.result), origin.views);
        if (!moved) return false;
        operands.push_back(graph_.add_constant(std::move(*moved), value.name));
      } else {
        if (origins_[input].views != origin.views) return false;
        operands.push_back(origins_[input].result);
      }
    }
    move_above(node, operands, origin.views);
    return true;
  }

  // A second tensor can follow where only axes of size 1 come and go, as round a dense or 1-D layer.
  bool hoist_residual(const Node& node) {
    if (node.inputs.size() != 2 || graph_.shape(node.inputs[0]) != graph_.shape(node.inputs[1])) return false;
    for (const int side : {1, 0}) {
      const ValueId own = node.inputs[side], other = node.inputs[1 - side];
      const Origin origin = origins_[own];
      if (uses_[own] != 1 || origin.views.size() != 1 || graph_.values[other].constant) continue;
      const Shape shape = graph_.shape(origin.result);
      if (!std::holds_alternative<Reshape>(origin.views[0]->op)) continue;
      if (without_unit_axes(shape) != without_unit_axes(graph_.shape(own))) continue;
      std::vector<ValueId> operands(2, origin.result);
      operands[1 - side] = graph_.add_node(Reshape{shape}, {other});
      graph_.values[operands[1 - side]].name = graph_.values[other].name;
      move_above(node, operands, origin.views);
      return true;
    }
    return false;
  }

  void move_above(const Node& node, const std::vector<ValueId>& operands, const ViewChain& views) {
    ValueId value = add_moved_node(graph_, node.op, operands, node);
    origins_[node.output] = {value, views};
    for (const Node* view : views) value = add_moved_node(graph_, view->op, {value}, *view);
    graph_.nodes.back().output = node.output;
  }

  int64_t size(ValueId value) const { return element_count(graph_.shape(value)); }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<bool> function_inputs_;
  std::vector<Node> nodes_;
  std::vector<Origin> origins_;
};

}  // namespace

void hoist_above_views(Graph& graph) { ViewHoister(graph).run(); }

}  // namespace nngen
