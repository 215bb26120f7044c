#include "quantize/calibration/given_ranges.h"

#include <boost/range/adaptor/reversed.hpp>

#include "graph/weight_forms.h"
#include "ops/bounds.h"

namespace nngen {
namespace {

constexpr double most_averaging_gain = 4;  // Beyond that of pools and resizing, a bound is too loose to use.
constexpr double most_slack =
    1 << 14;  // A bound this far above the data, as after a division, leaves it no codes.

bool is_bounded(const Range& range) { return std::isfinite(range.magnitude()); }

Range averaging_bound(const Graph& graph, const Node& conv, const Range& input) {
  const FloatTensor &weights = *graph.values[conv.inputs[1]].constant,
                    &bias = *graph.values[conv.inputs[2]].constant;
  const size_t row = weights.data.size() / bias.data.size();
  double reach = 0;
  for (size_t filter = 0; filter < bias.data.size(); ++filter) {
    double gain = 0;
    for (size_t i = 0; i < row; ++i) gain += std::abs(weights.data[filter * row + i]);
    if (gain > most_averaging_gain) return Range::everything();
    reach = std::max(reach, gain * input.magnitude() + std::abs(bias.data[filter]));
  }
  return {-reach, reach};
}

// That of the sums, if 16 bits still tell apart any two that a filter can give.
Range bound_of_few_sums(const Graph& graph, const Node& conv, const Range& input,
                        const std::optional<Grid>& grid) {
  const FloatTensor &weights = *graph.values[conv.inputs[1]].constant,
                    &bias = *graph.values[conv.inputs[2]].constant;
  const size_t row = weights.data.size() / bias.data.size();
  if (!grid || input.magnitude() > most_weight_levels * grid->scale) return Range::everything();
  double reach = 0;
  for (size_t filter = 0; filter < bias.data.size(); ++filter) {
    double total = 0, least = Range::infinity;
    for (const float weight : std::span(weights.data).subspan(filter * row, row)) {
      total += std::abs(weight) * input.magnitude();
      if (weight != 0) least = std::min<double>(least, std::abs(weight) * grid->scale);
    }
    if (total > most_slack * least) return Range::everything();
    reach = std::max(reach, total + std::abs(bias.data[filter]));
  }
  return {-reach, reach};
}

std::optional<Range> before_arithmetic(Binary::Kind kind, const Range& after, const FloatTensor& constants) {
  using Kind = Binary::Kind;
  if (kind != Kind::add && kind != Kind::subtract && kind != Kind::multiply && kind != Kind::divide)
    return std::nullopt;
  Range before;
  for (const double constant : constants.data) {
    for (const double end : {after.low, after.high}) {
      before = before.with(kind == Kind::add        ? end - constant
                           : kind == Kind::subtract ? end + constant
                           : kind == Kind::multiply ? end / constant
                                                    : end * constant);
    }
  }
  return before;
}

// An input that is only scaled and shifted before it is rounded matters only where the rounding tells values
// apart.
void bound_rounded_inputs(const Graph& graph, std::vector<Range>& bounds) {
  const std::vector<int> uses = count_uses(graph);
  std::vector<std::optional<Range>> told_apart(graph.values.size());
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    const ValueId input = node.inputs[0];
    const std::optional<Range>& after = told_apart[node.output];
    const auto* unary = std::get_if<Unary>(&node.op);
    const auto* binary = std::get_if<Binary>(&node.op);
    if (uses[input] != 1) continue;
    if (const std::optional<Grid> grid = grid_of(node.op)) {
      told_apart[input] = {grid->low(), grid->high()};
    } else if (after && unary && unary->kind == Unary::Kind::clip) {
      told_apart[input] = {after->clamp(unary->alpha), after->clamp(unary->beta)};
    } else if (after &&
               (std::holds_alternative<Reshape>(node.op) || std::holds_alternative<Transpose>(node.op))) {
      told_apart[input] = after;
    } else if (after && binary && graph.values[node.inputs[1]].constant) {
      told_apart[input] = before_arithmetic(binary->kind, *after, *graph.values[node.inputs[1]].constant);
    }
  }
  for (const Port& input : graph.inputs) {
    if (!is_bounded(bounds[input.value]))
      bounds[input.value] = told_apart[input.value].value_or(Range::everything());
  }
}

Range derived_bound(const Graph& graph, const Node& node, const std::vector<Range>& bounds) {
  const Range& input = bounds[node.inputs[0]];
  if (const auto* conv = std::get_if<Conv>(&node.op))
    return conv->quantized_weights || (conv->groups == 1 && !interpolates(node.op))
               ? Range::everything()
               : averaging_bound(graph, node, input);
  const double size = static_cast<double>(element_count(graph.shape(node.inputs[0])));
  if (gives_index(node.op)) return {0, size};
  if (!is_reduction(node.op, Reduce::Kind::sum, Reduce::Kind::mean)) return bound_of(node, bounds);
  if (std::get<Reduce>(node.op).kind == Reduce::Kind::mean) return input;
  const double terms = size / static_cast<double>(element_count(graph.shape(node.output)));
  return {terms * input.low, terms * input.high};
}

// What is only rounded to 16 bits matters only within that grid, which a table after it then has to cover.
void bound_by_rounding(const Graph& graph, std::vector<Range>& bounds) {
  const std::vector<int> uses = count_uses(graph);
  for (const Node& node : graph.nodes) {
    const std::optional<Grid> grid = grid_of(node.op);
    const ValueId input = node.inputs[0];
    if (grid && grid->bits == 16 && uses[input] == 1 && !is_bounded(bounds[input]))
      bounds[input] = {grid->low(), grid->high()};
  }
}

std::vector<Range> given_bounds(const Decomposition& decomposition, const Plan& plan,
                                const Statistics& statistics) {
  const Graph& graph = decomposition.graph;
  std::vector<Range> bounds(plan.values.size(), Range::everything());
  for (const Port& input : graph.inputs) {
    if (input.type == ElementType::int8) bounds[input.value] = {INT8_MIN, INT8_MAX};
    if (input.type == ElementType::uint8) bounds[input.value] = {0, UINT8_MAX};
  }
  for (ValueId value = 0; value < std::ssize(bounds); ++value) {
    if (const auto& grid = plan.grids[value]) bounds[value] = {grid->low(), grid->high()};
    if (const auto& constant = plan.values[value].constant)
      bounds[value] = {std::ranges::min(constant->data), std::ranges::max(constant->data)};
  }
  bound_rounded_inputs(graph, bounds);
  std::vector<Range> taken = bounds;  // A grid's codes may be few of its byte's.
  for (const Node& node : graph.nodes) {
    taken[node.output] = is_movement(node.op) || std::holds_alternative<Unary>(node.op) ||
                                 std::holds_alternative<Binary>(node.op)
                             ? bound_of(node, taken)
                             : Range::everything();
    if (plan.grids[node.output]) continue;
    if (!std::ranges::all_of(node.inputs, [&](ValueId input) { return is_bounded(bounds[input]); })) continue;
    if (const auto known = decomposition.hints.ranges.find(node.output);
        known != decomposition.hints.ranges.end()) {
      bounds[node.output] = known->second;
      continue;
    }
    // The steps of a softmax are not negative, and their hints are tighter than intervals.
    const auto hint = decomposition.hints.reach.find(node.output);
    bounds[node.output] =
        hint == decomposition.hints.reach.end()
            ? derived_bound(graph, node, bounds)
            : Range{0, std::isinf(hint->second.high) ? hint->second.low : hint->second.high};
    if (const auto* conv = std::get_if<Conv>(&node.op); conv && conv->quantized_weights)
      bounds[node.output] = bound_of_few_sums(graph, node, taken[node.inputs[0]], plan.grids[node.inputs[0]]);
    const double seen = statistics[node.output].observed.magnitude();
    if (hint == decomposition.hints.reach.end() && seen > 0 &&
        bounds[node.output].magnitude() > most_slack * seen)
      bounds[node.output] = Range::everything();
  }
  bound_by_rounding(graph, bounds);
  return bounds;
}

bool needs_calibration(const FusedLayer& layer, const std::vector<Range>& bounds) {
  std::vector<ValueId> scaled = layer.reads();
  scaled.push_back(layer.output);
  if (layer.activation && !layer.activation->function.first_rounding())
    scaled.push_back(layer.activation->input);
  if (layer.last_function) scaled.push_back(layer.last_function->input);
  if (layer.mixing) scaled.push_back(layer.mixing->own);
  return !std::ranges::all_of(scaled, [&](ValueId value) { return is_bounded(bounds[value]); });
}

}  // namespace

bool apply_given_ranges(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                        bool synthetic_frames) {
  if (std::ranges::count(plan.grids, std::optional<Grid>()) == std::ssize(plan.grids)) return true;
  const std::vector<Range> bounds = given_bounds(decomposition, plan, statistics);
  std::vector<bool> is_fill(bounds.size());
  for (const Node& node : decomposition.graph.nodes)
    is_fill[node.output] = plan.values[node.inputs[0]].constant && node.inputs.size() == 1;
  for (ValueId value = 0; value < std::ssize(bounds); ++value) {
    if (!is_bounded(bounds[value]) || plan.values[value].constant || is_fill[value]) continue;
    if (!plan.grids[value]) decomposition.hints.unrounded.insert(value);
    if (!plan.grids[value] && !synthetic_frames) continue;
    statistics[value].observed = bounds[value];
    statistics[value].histogram = {};
    statistics[value].limits.reset();
  }
  return std::ranges::any_of(plan.layers,
                             [&](const FusedLayer& layer) { return needs_calibration(layer, bounds); });
}

}  // namespace nngen
