#include "quantize/calibration/reach.h"

#include <boost/range/adaptor/reversed.hpp>

#include "ops/bounds.h"

namespace nngen {
namespace {

constexpr double usual_headroom = 2;
constexpr double tie_headroom = 2.01;
constexpr double headroom_towards_bound = 64;  // Leaves what was seen 9 bits and a sign.

std::vector<Range> proven_bounds(const Graph& graph) {
  std::vector<Range> bounds(graph.values.size(), Range::everything());
  for (const Node& node : graph.nodes) {
    if (uses_array(node.op)) continue;
    for (const ValueId input : node.inputs) {
      if (const auto& constant = graph.values[input].constant; constant && !constant->data.empty()) {
        bounds[input] = {std::ranges::min(constant->data), std::ranges::max(constant->data)};
      }
    }
    bounds[node.output] = bound_of(node, bounds);
  }
  return bounds;
}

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

}  // namespace

void add_reach(const Decomposition& decomposition, Statistics& statistics) {
  std::vector<Range> bounds = proven_bounds(decomposition.graph);
  // The plan's further values are constants, which reach what was seen.
  for (size_t value = bounds.size(); value < statistics.size(); ++value)
    bounds.push_back(statistics[value].observed);
  for (size_t value = 0; value < statistics.size(); ++value) {
    const double seen = statistics[value].observed.magnitude(), bound = bounds[value].magnitude();
    double& reach = statistics[value].reach;
    if (std::isinf(bound)) {
      reach = usual_headroom * seen;
    } else {
      reach = seen == 0 ? bound : std::min(bound, headroom_towards_bound * seen);
    }
  }
  for (const auto& [value, limits] : decomposition.hints.reach) {
    statistics[value].reach = limits.clamp(statistics[value].reach);
  }
  keep_ties(decomposition.graph, statistics);
  for (const Node& node : decomposition.graph.nodes) {
    if (!is_movement(node.op) || std::holds_alternative<Slice>(node.op)) continue;
    double& reach = statistics[node.output].reach;
    for (const ValueId input : node.inputs) reach = std::max(reach, statistics[input].reach);
  }
}

}  // namespace nngen
