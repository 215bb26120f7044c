#include <utility>

#include "base/error.h"
#include "graph/operator_kinds.h"
#include "ops/elementwise.h"
#include "ops/evaluate.h"
#include "ops/movement.h"
#include "ops/reduce.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr float least_mask = 30;           // A smaller constant is an ordinary bias.
constexpr float lowest_mask = -1e9F;       // All below it hide alike.
constexpr float swamping_mask = -0x1p27F;  // In float32 it leaves nothing of the score that it is added to.
constexpr float deepest_logarithm = -1000;
constexpr float least_computed_mask = 1000;  // A computed term with such a factor may cancel a constant.
constexpr int most_nodes_to_mask = 64;

float largest_size(const FloatTensor& tensor) {
  return std::max(-std::ranges::min(tensor.data), std::ranges::max(tensor.data));
}

FloatTensor single_value(size_t rank, float value) { return {Shape(rank, 1), {value}}; }

FloatTensor without_repeats(FloatTensor tensor) {
  for (int axis = 0; axis < std::ssize(tensor.shape); ++axis) {
    FloatTensor highest = evaluate(Reduce{Reduce::Kind::max, {axis}}, tensor);
    if (highest == evaluate(Reduce{Reduce::Kind::min, {axis}}, tensor)) tensor = std::move(highest);
  }
  return tensor;
}

class MaskGatherer {
 public:
  explicit MaskGatherer(Graph& graph)
      : graph_(graph), producers_(find_producers(graph)), nodes_(std::exchange(graph.nodes, {})) {}

  bool run() {
    bool found = false;
    for (const Node& node : nodes_) {
      visits_ = 0;
      has_computed_mask_ = false;
      const bool is_open = std::holds_alternative<Softmax>(node.op) && node.inputs.size() == 1;
      const Terms terms = is_open ? split(node.inputs[0], 1) : Terms{};
      found = found || terms.mask.has_value();
      if (terms.mask && !has_computed_mask_) {
        add_masked_softmax(node, terms.rest, *terms.mask);
      } else {
        graph_.nodes.push_back(node);
      }
    }
    return found;
  }

 private:
  // A value is rest + mask, which both broadcast to its shape.
  struct Terms {
    ValueId rest = -1;
    std::optional<FloatTensor> mask;
  };

  // `gain` bounds what the value is multiplied by on its way to the Softmax.
  Terms split(ValueId value, float gain) {
    if (const auto constant = graph_.values[value].constant) {
      if (!(largest_size(*constant) * gain >= least_mask)) return {value};
      return {graph_.add_constant(single_value(constant->shape.size(), 0)), *constant};
    }
    if (gain >= least_computed_mask) has_computed_mask_ = true;
    const Node* node = producers_[value];
    if (!node || ++visits_ > most_nodes_to_mask) return {value};
    if (is_movement(node->op)) return split_movement(*node, gain);
    if (const auto* unary = std::get_if<Unary>(&node->op); unary && unary->kind == Unary::Kind::clip)
      return unary->beta >= -swamping_mask ? split_floored(*node, node->inputs[0], unary->alpha, gain)
                                           : Terms{value};
    const auto* binary = std::get_if<Binary>(&node->op);
    if (!binary) return {value};
    if (binary->kind == Binary::Kind::add || binary->kind == Binary::Kind::subtract)
      return split_sum(*node, *binary, gain);
    const int side = graph_.values[node->inputs[0]].constant ? 0 : 1;
    const auto constant = graph_.values[node->inputs[side]].constant;
    if (!constant || binary->kind == Binary::Kind::min || (binary->kind == Binary::Kind::divide && side == 0))
      return {value};
    if (binary->kind != Binary::Kind::max) return split_product(*node, *binary, side, gain);
    return split_floored(*node, node->inputs[1 - side], std::ranges::max(constant->data), gain);
  }

  Terms split_sum(const Node& node, const Binary& op, float gain) {
    const Terms a = split(node.inputs[0], gain), b = split(node.inputs[1], gain);
    if (!a.mask && !b.mask) return {node.output};
    const FloatTensor none = single_value(graph_.shape(node.output).size(), 0);
    const auto has_gone = [&](const Terms& terms) {
      return terms.mask && graph_.values[terms.rest].constant;
    };
    const ValueId rest = has_gone(b) ? a.rest
                         : has_gone(a) && op.kind == Binary::Kind::add
                             ? b.rest
                             : add_moved_node(graph_, op, {a.rest, b.rest}, node);
    return {rest, evaluate(op, a.mask.value_or(none), b.mask.value_or(none))};
  }

  Terms split_product(const Node& node, const Binary& op, int constant_side, float gain) {
    const auto constant = graph_.values[node.inputs[constant_side]].constant;
    const FloatTensor factors =
        op.kind == Binary::Kind::divide ? evaluate(Unary{Unary::Kind::reciprocal}, *constant) : *constant;
    const Terms terms = split(node.inputs[1 - constant_side], gain * largest_size(factors));
    if (!terms.mask) return {node.output};
    std::vector<ValueId> operands = node.inputs;
    operands[1 - constant_side] = terms.rest;
    return {add_moved_node(graph_, op, operands, node),
            evaluate(Binary{Binary::Kind::gate}, factors, *terms.mask)};
  }

  // Exporters keep two masks from adding up to minus infinity by a limit that no score comes near.
  Terms split_floored(const Node& node, ValueId input, float limit, float gain) {
    Terms terms = limit <= deepest_logarithm ? split(input, gain) : Terms{};
    if (!terms.mask) return {node.output};
    return {terms.rest, evaluate(Unary{Unary::Kind::clip, limit, INFINITY}, *terms.mask)};
  }

  Terms split_movement(const Node& node, float gain) {
    std::vector<Terms> parts;
    parts.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) parts.push_back(split(input, gain));
    if (std::ranges::none_of(parts, [](const Terms& part) { return part.mask.has_value(); }))
      return {node.output};
    std::vector<ValueId> rests;
    std::vector<FloatTensor> masks;
    Operands<float> operands;
    masks.reserve(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      const Shape shape = graph_.shape(node.inputs[i]);
      rests.push_back(expanded(parts[i].rest, shape, node));
      operands.push_back(&masks.emplace_back(
          move_data(Expand{shape}, parts[i].mask.value_or(single_value(shape.size(), 0)))));
    }
    return {add_moved_node(graph_, node.op, rests, node),
            without_repeats(evaluate_operator(node.op, operands))};
  }

  ValueId expanded(ValueId value, const Shape& shape, const Node& node) {
    return graph_.shape(value) == shape ? value : add_moved_node(graph_, Expand{shape}, {value}, node);
  }

  ValueId times_unless_ones(ValueId value, const FloatTensor& factors, const Node& node) {
    if (std::ranges::min(factors.data) == 1) return value;
    return add_moved_node(graph_, Binary{Binary::Kind::multiply},
                          {value, graph_.add_constant(without_repeats(factors))}, node);
  }

  // A row that is wholly hidden keeps its shares, turns uniform or has none, as the mask's size decides.
  void add_masked_softmax(const Node& node, ValueId scores, const FloatTensor& given) {
    const auto op = std::get<Softmax>(node.op);
    const FloatTensor highest = evaluate(Reduce{Reduce::Kind::max, {op.axis}}, given);
    if (std::ranges::any_of(given.data, [](float x) { return std::isnan(x) || x == INFINITY; }))
      refuse("node '{}': its mask holds a NaN or plus infinity", node.sources.front());
    const FloatTensor mask = broadcast_map(
        given, highest, [](float x, float top) { return x == top ? 0 : std::max(x - top, lowest_mask); });
    if (op.logarithm && std::ranges::min(mask.data) < deepest_logarithm) {
      refuse(
          "node '{}': the logarithms of its hidden shares would leave the others no codes; use Softmax, and "
          "take the logarithm on the host",
          node.sources.front());
    }
    const auto rows_above = [&](float limit) {
      return evaluate(Unary{Unary::Kind::step, limit, 0}, highest);
    };
    scores = times_unless_ones(expanded(scores, Shape(graph_.shape(node.output)), node),
                               rows_above(swamping_mask), node);
    std::vector<ValueId> operands{scores};
    if (largest_size(mask) > 0)
      operands.push_back(
          graph_.add_constant(without_repeats(mask), graph_.values[node.output].name + ".mask"));
    times_unless_ones(add_moved_node(graph_, op, operands, node), rows_above(-INFINITY), node);
    graph_.nodes.back().output = node.output;
  }

  Graph& graph_;
  std::vector<Node*> producers_;
  std::vector<Node> nodes_;
  int visits_ = 0;
  bool has_computed_mask_ = false;
};

}  // namespace

bool gather_masks(Graph& graph) { return MaskGatherer(graph).run(); }

}  // namespace nngen
