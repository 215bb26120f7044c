#include "quantize/calibration/reach.h"

#include <boost/range/adaptor/reversed.hpp>

#include "ops/bounds.h"
#include "quantize/decibels.h"
#include "quantize/rows/norms.h"

namespace nngen {
namespace {

constexpr double usual_headroom = 2;
constexpr double room_sqnr_db = 45;  // What all the room that is left in feature maps may cost together.
constexpr double room_share = 0.5;   // What one map's room may cost, over the noise of all without room.
constexpr double most_room = 32, most_room_before_gains = 8;
constexpr double tie_headroom = 2.01;
constexpr double headroom_towards_bound = 64;  // Leaves what was seen 9 bits and a sign.

// A difference that is compared with zero must be zero for equal operands. It is, if the epilogue can hold an
// operand in half the difference's step.
void keep_ties(const Graph& graph, Statistics& statistics) {
  std::set<ValueId> compared;
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    const auto* unary = std::get_if<Unary>(&node.op);
    if (unary && unary->kind == Unary::Kind::step) compared.insert(node.inputs[0]);
    const auto* binary = std::get_if<Binary>(&node.op);
    if (!binary || binary->kind != Binary::Kind::subtract || !compared.contains(node.output)) continue;
    double& reach = statistics[node.output].reach;
    for (const ValueId input : node.inputs) reach = std::max(reach, tie_headroom * statistics[input].reach);
  }
}

// What is only squared and then rounded may saturate where the square does. Its bound can be far beyond that.
void narrow_squared_values(const Graph& graph, Statistics& statistics) {
  const std::vector<int> uses = count_uses(graph);
  std::map<ValueId, ValueId> roots;
  for (const Node& node : graph.nodes) {
    const ValueId input = node.inputs[0];
    const auto* binary = std::get_if<Binary>(&node.op);
    if (binary && binary->kind == Binary::Kind::multiply && input == node.inputs[1] && uses[input] == 2 &&
        uses[node.output] == 1)
      roots[node.output] = input;
    const std::optional<Grid> grid = grid_of(node.op);
    if (!grid || !roots.contains(input)) continue;
    const double limit = usual_headroom * std::sqrt(grid->high() + grid->scale);
    ValueStatistics& root = statistics[roots.at(input)];
    root.reach = std::min(root.reach, limit);
    root.observed = {std::clamp(root.observed.low, -limit, limit),
                     std::clamp(root.observed.high, -limit, limit)};
  }
}

}  // namespace

std::vector<Range> lasting_bounds(const Decomposition& decomposition) {
  const auto& [graph, hints] = decomposition;
  std::vector<Range> bounds = proven_bounds(graph);
  std::set<ValueId> growing;
  for (const auto& [value, first] : hints.repeats) {
    if (bounds[value] != bounds[first]) growing.insert(first);
  }
  // A norm's bound is that of a row with one loud element, which is too loose to use.
  std::set<ValueId> normalised;
  for (const ScaledRows& rows : hints.norms) normalised.insert(rows.result);
  for (const Node& node : graph.nodes) {
    const ValueId value = node.output;
    const bool is_open = growing.contains(first_repeat(hints.repeats, value)) || normalised.contains(value);
    bounds[value] = is_open                        ? Range::everything()
                    : hints.ranges.contains(value) ? hints.ranges.at(value)
                                                   : bound_of(node, bounds);
  }
  return bounds;
}

void apply_known_ranges(const Hints& hints, Statistics& statistics) {
  for (const auto& [value, range] : hints.ranges)
    statistics[value].limits = statistics[value].observed = range;
}

void leave_room_in_feature_maps(const Plan& plan, Statistics& statistics, Precision precision) {
  const auto noise_at = [](const ValueStatistics& seen, double reach) {
    return seen.sensitivity() * std::pow(reach / INT16_MAX, 2) / 12;
  };
  double usual_noise = 0;
  for (const FusedLayer& layer : plan.layers) {
    const ValueStatistics& seen = statistics[layer.output];
    usual_noise += noise_at(seen, usual_headroom * seen.observed.magnitude());
  }
  // A surprise grows from layer to layer, so a deep network may spend more on them than a shallow one.
  const double spare_noise =
      std::min(room_share * usual_noise, noise_share(room_sqnr_db) / static_cast<double>(plan.layers.size()));
  const auto leave_room = [&](ValueId value, double most_headroom) {
    ValueStatistics& seen = statistics[value];
    if (plan.grids[value] || plan.whole[value] || plan.repeats.contains(value) || !(seen.sensitivity() > 0))
      return;
    seen.reach =
        std::min(std::sqrt(spare_noise / noise_at(seen, 1)), most_headroom * seen.observed.magnitude());
  };
  for (const FusedLayer& layer : plan.layers) {
    if (!layer.weights && !statistics[layer.output].limits) continue;
    leave_room(layer.output, most_room);
    if (layer.mixing && precision != Precision::int8) leave_room(layer.mixing->own, most_room_before_gains);
  }
}

void add_reach(const Decomposition& decomposition, Statistics& statistics) {
  std::vector<Range> bounds = lasting_bounds(decomposition);
  // The plan's further values are constants, which reach what was seen.
  for (size_t value = bounds.size(); value < statistics.size(); ++value)
    bounds.push_back(statistics[value].observed);
  for (size_t value = 0; value < statistics.size(); ++value) {
    const double seen = statistics[value].observed.magnitude(), bound = bounds[value].magnitude();
    double& reach = statistics[value].reach;
    if (std::isinf(bound)) {
      reach =
          std::max({reach, usual_headroom * seen, statistics[value].limits.value_or(Range{}).magnitude()});
    } else {
      reach = seen == 0 ? bound : std::min(bound, headroom_towards_bound * seen);
    }
  }
  for (const auto& [value, limits] : decomposition.hints.reach) {
    statistics[value].reach = limits.clamp(statistics[value].reach);
  }
  for (const auto& [value, range] : decomposition.hints.ranges) statistics[value].reach = range.magnitude();
  for (const auto& [value, leader] : decomposition.hints.follows)
    statistics[value].reach = std::max(statistics[value].reach, statistics[leader].reach);
  narrow_squared_values(decomposition.graph, statistics);
  keep_ties(decomposition.graph, statistics);
  for (const Node& node : decomposition.graph.nodes) {
    if (!is_movement(node.op) || std::holds_alternative<Slice>(node.op)) continue;
    double& reach = statistics[node.output].reach;
    for (const ValueId input : node.inputs) reach = std::max(reach, statistics[input].reach);
  }
  const Repeats& repeats = decomposition.hints.repeats;
  for (const auto& [value, first] : repeats)
    statistics[first].reach = std::max(statistics[first].reach, statistics[value].reach);
  for (const auto& [value, first] : repeats) statistics[value].reach = statistics[first].reach;
  for (const ScaledRows& rows : decomposition.hints.norms) fit_norm_to_input(rows, statistics);
}

}  // namespace nngen
