#include "ops/bounds.h"

#include "graph/operator_kinds.h"
#include "ops/elementwise.h"

namespace nngen {
namespace {

Range hull(std::initializer_list<double> points) {
  if (std::ranges::any_of(points, [](double x) { return std::isnan(x); })) return Range::everything();
  return {std::min(points), std::max(points)};
}

// But for the waves, every Unary is monotonic on each side of zero.
Range unary_bound(const Unary& op, const Range& x) {
  if (op.kind == Unary::Kind::sin || op.kind == Unary::Kind::cos) return {-1, 1};
  const auto at = [&](double point) { return evaluate(op, point); };
  if (std::isinf(at(x.clamp(0)))) return Range::everything();
  return hull({at(x.low), at(x.high), at(x.clamp(0))});
}

Range binary_bound(const Binary& op, const Range& a, const Range& b) {
  const auto at = [&](double x, double y) { return evaluate(op, x, y); };
  return hull({at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)});
}

}  // namespace

Range bound_of(const Node& node, const std::vector<Range>& bounds) {
  Range inputs;
  for (const ValueId input : node.inputs) inputs = inputs.with(bounds[input]);
  if (const auto* unary = std::get_if<Unary>(&node.op)) return unary_bound(*unary, inputs);
  if (const auto* binary = std::get_if<Binary>(&node.op))
    return binary_bound(*binary, bounds[node.inputs[0]], bounds[node.inputs[1]]);
  if (!keeps_codes(node.op)) return Range::everything();
  return std::holds_alternative<MaxPool>(node.op) ? inputs.with(0) : inputs;
}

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

}  // namespace nngen
