#include <utility>

#include "base/error.h"
#include "graph/operator_kinds.h"
#include "ops/elementwise.h"
#include "ops/evaluate.h"
#include "ops/movement.h"
#include "ops/reduce.h"
#include "passes/mask_terms.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr float least_mask = 30;      // A smaller constant is an ordinary bias.
constexpr float lowest_mask = -1e9F;  // All below it hide alike.
constexpr float deepest_logarithm = -1000;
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
      : graph_(graph),
        softmax_terms_(find_softmax_terms(graph, SoftmaxOperands::all)),
        producers_(find_producers(graph)),
        nodes_(std::exchange(graph.nodes, {})) {}

  bool run() {
    bool found = false;
    for (const Node& node : nodes_) {
      visits_ = 0;
      mask_inputs_.clear();
      const auto* softmax = std::get_if<Softmax>(&node.op);
      const Terms terms = softmax && node.inputs.size() == 1 ? split(node.inputs[0], 1) : Terms{};
      found = found || terms.has_mask();
      if (terms.computed >= 0 && !softmax->logarithm && !is_constant(terms.rest)) {
        add_softmax_with_computed_mask(node, terms);
      } else if (terms.computed < 0 && terms.mask) {
        add_masked_softmax(node, terms.rest, *terms.mask);
      } else {
        graph_.nodes.push_back(node);
      }
    }
    return found;
  }

 private:
  // A value is rest + mask + computed, which all broadcast to its shape.
  struct Terms {
    ValueId rest = -1;
    std::optional<FloatTensor> mask;
    ValueId computed = -1;

    bool has_mask() const { return mask || computed >= 0; }
  };

  bool is_constant(ValueId value) const { return graph_.values[value].constant != nullptr; }
  ValueId scalar_like(ValueId value, float number) {
    return graph_.add_constant(single_value(graph_.shape(value).size(), number));
  }

  // What a value is a view of, after arithmetic with scalars, and the largest gain on the way.
  std::pair<ValueId, double> scaled_source(ValueId value) const {
    double gain = 1;
    for (int count = 0; producers_[value] && count < most_nodes_to_mask && gain < least_hiding_depth;
         ++count) {
      const Node& node = *producers_[value];
      const std::optional<ScalarStep> step = as_scalar_step(graph_, node);
      if (!step && !(is_movement(node.op) && node.inputs.size() == 1)) break;
      value = step ? step->input : node.inputs[0];
      if (step) gain *= std::abs(step->gain);
    }
    return {value, gain};
  }

  bool is_steep(ValueId value) const {
    const auto [source, gain] = scaled_source(value);
    return gain >= least_hiding_depth && !is_constant(source) &&
           !(producers_[source] && uses_array(producers_[source]->op));
  }

  // The input of real numbers that a value shows, if that is read for Softmaxes alone.
  Port* input_behind(ValueId value) const {
    if (value >= std::ssize(producers_)) return nullptr;
    const auto input = std::ranges::find(graph_.inputs, scaled_source(value).first, &Port::value);
    const bool suits =
        input != graph_.inputs.end() && softmax_terms_[input->value] && !is_integer_type(input->type);
    return suits ? &*input : nullptr;
  }

  // `gain` bounds what the value is multiplied by on its way to the Softmax.
  Terms split(ValueId value, float gain) {
    if (const auto constant = graph_.values[value].constant) {
      if (!(largest_size(*constant) * gain >= least_mask)) return {value};
      return {scalar_like(value, 0), *constant};
    }
    const Node* node = producers_[value];
    if (!node || ++visits_ > most_nodes_to_mask) return {value};
    if (is_steep(value)) return {scalar_like(value, 0), std::nullopt, value};
    if (is_movement(node->op)) return split_movement(*node, gain);
    if (const auto* unary = std::get_if<Unary>(&node->op); unary && unary->kind == Unary::Kind::clip)
      return unary->beta >= -swamping_mask ? split_floored(*node, node->inputs[0], unary->alpha, gain)
                                           : Terms{value};
    const auto* binary = std::get_if<Binary>(&node->op);
    if (!binary) return {value};
    if (binary->kind == Binary::Kind::add || binary->kind == Binary::Kind::subtract)
      return split_sum(*node, *binary, gain);
    const int side = is_constant(node->inputs[0]) ? 0 : 1;
    const auto constant = graph_.values[node->inputs[side]].constant;
    if (!constant || binary->kind == Binary::Kind::min || (binary->kind == Binary::Kind::divide && side == 0))
      return {value};
    if (binary->kind != Binary::Kind::max) return split_product(*node, *binary, side, gain);
    return split_floored(*node, node->inputs[1 - side], std::ranges::max(constant->data), gain);
  }

  ValueId computed_sum(const Binary& op, ValueId a, ValueId b, const Node& node) {
    if (b < 0 || (a < 0 && op.kind == Binary::Kind::add)) return std::max(a, b);
    return add_moved_node(graph_, op, {a < 0 ? scalar_like(b, 0) : a, b}, node);
  }

  // An input that is added to something computed may hold minus infinity, whatever calibration sees of it.
  void take_input_as_mask(Terms& terms, const Terms& other, const Node& node) {
    Port* input = input_behind(terms.rest);
    if (!input || is_constant(other.rest) ||
        element_count(graph_.shape(input->value)) > element_count(graph_.shape(other.rest)))
      return;
    mask_inputs_.push_back(input);
    terms.computed = computed_sum(Binary{}, terms.computed, terms.rest, node);
    terms.rest = scalar_like(terms.rest, 0);
  }

  Terms split_sum(const Node& node, const Binary& op, float gain) {
    Terms a = split(node.inputs[0], gain), b = split(node.inputs[1], gain);
    if (op.kind == Binary::Kind::add) {
      take_input_as_mask(b, a, node);
      take_input_as_mask(a, b, node);
    }
    const auto has_gone = [&](const Terms& terms) {
      return is_constant(terms.rest) && largest_size(*graph_.values[terms.rest].constant) == 0;
    };
    if (has_gone(b) && !b.has_mask())
      b.mask = single_value(graph_.shape(node.output).size(), 0);  // It hides nothing.
    if (!a.has_mask() && !b.has_mask()) return {node.output};
    Terms sum{.computed = computed_sum(op, a.computed, b.computed, node)};
    if (has_gone(b) || (has_gone(a) && op.kind == Binary::Kind::add)) {
      sum.rest = has_gone(b) ? a.rest : b.rest;
    } else {
      sum.rest = add_folded(op, {a.rest, b.rest}, node);
    }
    const FloatTensor none = single_value(graph_.shape(node.output).size(), 0);
    if (a.mask || b.mask) sum.mask = evaluate(op, a.mask.value_or(none), b.mask.value_or(none));
    return sum;
  }

  Terms split_product(const Node& node, const Binary& op, int constant_side, float gain) {
    const auto constant = graph_.values[node.inputs[constant_side]].constant;
    const FloatTensor factors =
        op.kind == Binary::Kind::divide ? evaluate(Unary{Unary::Kind::reciprocal}, *constant) : *constant;
    Terms terms = split(node.inputs[1 - constant_side], gain * largest_size(factors));
    if (!terms.has_mask()) return {node.output};
    std::vector<ValueId> operands = node.inputs;
    operands[1 - constant_side] = terms.rest;
    terms.rest = add_folded(op, operands, node);
    const Binary gate{Binary::Kind::gate};
    if (terms.mask) terms.mask = evaluate(gate, factors, *terms.mask);
    if (terms.computed >= 0)
      terms.computed = add_moved_node(graph_, gate, {graph_.add_constant(factors), terms.computed}, node);
    return terms;
  }

  // Exporters keep two masks from adding up to minus infinity by a limit that no score comes near.
  Terms split_floored(const Node& node, ValueId input, float limit, float gain) {
    Terms terms = limit <= deepest_logarithm ? split(input, gain) : Terms{};
    if (!terms.has_mask()) return {node.output};
    const Unary floor{Unary::Kind::clip, limit, INFINITY};
    if (terms.computed < 0) return {terms.rest, evaluate(floor, *terms.mask)};
    return {terms.rest, std::nullopt, add_moved_node(graph_, floor, {whole_mask(terms, node)}, node)};
  }

  Terms split_movement(const Node& node, float gain) {
    std::vector<Terms> parts;
    parts.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) parts.push_back(split(input, gain));
    if (std::ranges::none_of(parts, &Terms::has_mask)) return {node.output};
    const bool has_computed =
        std::ranges::any_of(parts, [](const Terms& part) { return part.computed >= 0; });
    std::vector<ValueId> rests, masks;
    for (const Terms& part : parts) {
      rests.push_back(part.rest);
      masks.push_back(whole_mask(part, node));
    }
    const ValueId rest = moved(rests, node), mask = moved(masks, node);
    if (has_computed) return {rest, std::nullopt, mask};
    return {rest, *graph_.values[mask].constant};
  }

  ValueId whole_mask(const Terms& terms, const Node& node) {
    if (!terms.has_mask()) return scalar_like(terms.rest, 0);
    const ValueId constant = terms.mask ? graph_.add_constant(without_repeats(*terms.mask),
                                                              graph_.values[node.output].name + ".mask")
                                        : -1;
    return computed_sum(Binary{}, terms.computed, constant, node);
  }

  // The node's movement of operands that broadcast to its own.
  ValueId moved(std::vector<ValueId> operands, const Node& node) {
    const Shape small = graph_.shape(operands[0]), from = graph_.shape(node.inputs[0]),
                to = graph_.shape(node.output);
    if (std::holds_alternative<Reshape>(node.op)) {
      // One matrix for all heads stays one.
      Shape kept(to.size(), 1);
      for (size_t back = 1;
           back <= std::min(from.size(), to.size()) && from[from.size() - back] == to[to.size() - back];
           ++back)
        kept[to.size() - back] = small[from.size() - back];
      if (element_count(kept) == element_count(small)) return add_folded(Reshape{kept}, operands, node);
    }
    for (size_t i = 0; i < operands.size(); ++i)
      operands[i] = expanded(operands[i], Shape(graph_.shape(node.inputs[i])), node);
    return add_folded(node.op, operands, node);
  }

  ValueId add_folded(const Operator& op, const std::vector<ValueId>& operands, const Node& node) {
    Operands<float> constants;
    for (const ValueId operand : operands) {
      if (!is_constant(operand)) return add_moved_node(graph_, op, operands, node);
      constants.push_back(graph_.values[operand].constant.get());
    }
    return graph_.add_constant(evaluate_operator(op, constants), graph_.values[node.output].name);
  }

  void add_softmax_with_computed_mask(const Node& node, const Terms& terms) {
    for (Port* input : mask_inputs_) input->is_mask = true;
    const ValueId scores = expanded(terms.rest, Shape(graph_.shape(node.output)), node);
    const ValueId mask = whole_mask(terms, node);
    graph_.nodes.push_back({node.op, {scores, mask}, node.output, node.sources});
  }

  ValueId expanded(ValueId value, const Shape& shape, const Node& node) {
    return graph_.shape(value) == shape ? value : add_folded(Expand{shape}, {value}, node);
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
  std::vector<bool> softmax_terms_;
  std::vector<Node*> producers_;
  std::vector<Node> nodes_;
  int visits_ = 0;
  std::vector<Port*> mask_inputs_;
};

}  // namespace

bool gather_masks(Graph& graph) { return MaskGatherer(graph).run(); }

}  // namespace nngen
