#include "ops/whole_numbers.h"

#include "graph/operator_kinds.h"
#include "ops/bounds.h"

namespace nngen {
namespace {

constexpr int64_t largest_denominator = INT16_MAX;
constexpr int64_t largest_searched_denominator = 1000;

// Of a float32 that stands for a fraction, such as 0.3 or 1 / 48.
int64_t small_denominator(double x) {
  const auto fits = [&](double denominator) {
    const double numerator = x * denominator;
    return std::abs(numerator - std::round(numerator)) <=
           (denominator == 1 ? 0 : 0x1p-23 * std::abs(numerator));
  };
  for (int64_t denominator = 1; denominator <= largest_searched_denominator; ++denominator) {
    if (fits(denominator)) return denominator;
  }
  const double inverse = std::round(1 / std::abs(x));
  return inverse >= 1 && inverse <= largest_denominator && fits(inverse) ? static_cast<int64_t>(inverse) : 0;
}

int64_t limit_denominator(float limit) { return std::isinf(limit) ? 1 : small_denominator(limit); }

int64_t unary_denominator(const Unary& op, int64_t input) {
  if (makes_whole(op)) return 1;
  if (const std::optional<Grid> grid = grid_of(op)) return grid->scale == 1 ? 1 : 0;
  if (op.kind == Unary::Kind::step) return small_denominator(op.beta);
  if (op.kind == Unary::Kind::abs) return input;
  if (op.kind != Unary::Kind::clip || input == 0) return 0;
  return std::lcm(input, std::lcm(limit_denominator(op.alpha), limit_denominator(op.beta)));
}

Range bounds_of_type(ElementType type) {
  if (type == ElementType::int8) return {INT8_MIN, INT8_MAX};
  return type == ElementType::uint8 ? Range{0, UINT8_MAX} : Range::everything();
}

int64_t reduced_count(const Graph& graph, const Node& node) {
  return element_count(graph.shape(node.inputs[0])) / element_count(graph.shape(node.output));
}

}  // namespace

bool makes_whole(const Unary& op) {
  return op.kind == Unary::Kind::floor || op.kind == Unary::Kind::ceil || op.kind == Unary::Kind::round;
}

void WholeNumbers::follow(const Graph& graph) {
  denominators_.resize(graph.values.size());
  bounds_.resize(graph.values.size(), Range::everything());
  for (const Port& input : graph.inputs) {
    const bool is_whole = is_integer_type(input.type) && !input.grid;
    denominators_[input.value] = is_whole ? 1 : 0;
    bounds_[input.value] = is_whole ? bounds_of_type(input.type) : Range::everything();
  }
  for (; followed_ < graph.nodes.size(); ++followed_) {
    const Node& node = graph.nodes[followed_];
    if (uses_array(node.op)) continue;
    study_constants(graph, node);
    const int64_t found = denominator_of(graph, node);
    denominators_[node.output] = found <= largest_denominator ? found : 0;
    bounds_[node.output] = bounds_of(graph, node);
  }
}

void WholeNumbers::study_constants(const Graph& graph, const Node& node) {
  const auto may_be_whole = [&](ValueId input) {
    return graph.values[input].constant || denominator(input) > 0;
  };
  if (!std::ranges::all_of(node.inputs, may_be_whole)) return;
  for (const ValueId input : node.inputs) {
    const auto& constant = graph.values[input].constant;
    if (!constant || denominator(input) > 0) continue;
    const std::vector<float>& data = constant->data;
    const auto is_whole = [](float x) { return x == std::round(x); };
    denominators_[input] =
        data.size() == 1 ? small_denominator(data[0]) : std::ranges::all_of(data, is_whole);
    bounds_[input] = {std::ranges::min(data), std::ranges::max(data)};
  }
}

int64_t WholeNumbers::denominator_of(const Graph& graph, const Node& node) const {
  if (gives_index(node.op)) return 1;
  if (const auto* unary = std::get_if<Unary>(&node.op))
    return unary_denominator(*unary, denominator(node.inputs[0]));
  if (std::holds_alternative<Softmax>(node.op) || std::holds_alternative<Normalize>(node.op)) return 0;
  if (const auto* reduce = std::get_if<Reduce>(&node.op); reduce && reduce->kind == Reduce::Kind::mean)
    return denominator(node.inputs[0]) * reduced_count(graph, node);
  if (const auto* binary = std::get_if<Binary>(&node.op)) {
    using enum Binary::Kind;
    if (binary->kind == multiply || binary->kind == gate || binary->kind == divide)
      return product_denominator(graph, node, binary->kind == divide);
  }
  int64_t common = 1;
  for (const ValueId input : node.inputs)
    common = std::min(std::lcm(common, denominator(input)), largest_denominator + 1);
  return common;
}

int64_t WholeNumbers::product_denominator(const Graph& graph, const Node& node, bool divides) const {
  for (const int side : {1, 0}) {
    const auto& constant = graph.values[node.inputs[side]].constant;
    const int64_t other = denominator(node.inputs[1 - side]);
    if (!constant || constant->data.size() != 1 || other == 0 || (divides && side == 0)) continue;
    const double factor = constant->data[0];
    return small_denominator((divides ? 1 / factor : factor) / static_cast<double>(other));
  }
  return divides ? 0 : denominator(node.inputs[0]) * denominator(node.inputs[1]);
}

Range WholeNumbers::bounds_of(const Graph& graph, const Node& node) const {
  if (const auto* binary = std::get_if<Binary>(&node.op); binary && binary->kind == Binary::Kind::divide) {
    if (bounds(node.inputs[1]).clamp(0) == 0) return Range::everything();
  }
  const auto* reduce = std::get_if<Reduce>(&node.op);
  if (!reduce || keeps_codes(node.op)) return bound_of(node, bounds_);
  const auto count = static_cast<double>(reduced_count(graph, node));
  if (gives_index(node.op)) return {0, count - 1};
  const Range& terms = bounds(node.inputs[0]);
  return reduce->kind == Reduce::Kind::mean ? terms : Range{count * terms.low, count * terms.high};
}

}  // namespace nngen
