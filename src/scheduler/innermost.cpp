#include "scheduler/innermost.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>

namespace nngen {
namespace {

constexpr int no_preference = -1;

// The axis of `to` that moves when `axis` of `from` takes one step.
int axis_after_reshape(const Shape& from, int axis, const Shape& to) {
  const int64_t step = row_major_strides(from)[axis];
  const Shape strides = row_major_strides(to);
  for (int candidate = 0; candidate < to.size(); ++candidate) {
    if (strides[candidate] <= step && step < strides[candidate] * to[candidate]) return candidate;
  }
  return no_preference;
}

int axis_demanded_by(const IntegerOperator& op) {
  if (std::holds_alternative<IntegerConv>(op)) return 1;
  if (std::holds_alternative<IntegerMatMul>(op)) return 2;
  return no_preference;
}

// What consumers would like; it decides for values that have no producer to follow.
std::vector<int> wished_axes(const IntegerGraph& graph) {
  std::vector<int> wished(graph.values.size(), no_preference);
  for (const Layer& layer : boost::adaptors::reverse(graph.layers)) {
    int axis = wished[layer.output];
    if (axis_demanded_by(layer.op) != no_preference) axis = axis_demanded_by(layer.op);
    if (std::holds_alternative<IntegerMaxPool>(layer.op)) axis = 1;
    if (axis == no_preference) continue;
    if (const auto* transpose = std::get_if<Transpose>(&layer.op)) axis = transpose->permutation[axis];
    if (const auto* reshape = std::get_if<Reshape>(&layer.op)) {
      axis = axis_after_reshape(reshape->shape, axis, graph.values[layer.inputs[0]].shape);
    }
    for (const ValueId input : layer.inputs) wished[input] = axis;
  }
  return wished;
}

int usable_axis(const Shape& shape, int axis) {
  if (axis != no_preference && shape[axis] > 1) return axis;
  int last = static_cast<int>(shape.size()) - 1;
  while (last > 0 && shape[last] == 1) --last;
  return last;
}

}  // namespace

std::vector<int> choose_innermost_axes(const IntegerGraph& graph) {
  const std::vector<int> wished = wished_axes(graph);
  std::vector<int> innermost(graph.values.size());
  std::vector<int64_t> weight(graph.values.size());  // How much data the choice speaks for.
  for (ValueId value = 0; value < graph.values.size(); ++value) {
    innermost[value] = usable_axis(graph.values[value].shape, wished[value]);
    weight[value] = graph.values[value].constant ? 0 : element_count(graph.values[value].shape);
  }
  for (const Layer& layer : graph.layers) {
    const ValueId leader = std::ranges::max(layer.inputs, {}, [&](ValueId input) { return weight[input]; });
    const Shape& shape = graph.values[layer.output].shape;
    int axis = innermost[leader];
    if (const auto* transpose = std::get_if<Transpose>(&layer.op)) {
      axis =
          static_cast<int>(std::ranges::find(transpose->permutation, axis) - transpose->permutation.begin());
    }
    if (shape.empty()) axis = no_preference;
    if (std::holds_alternative<Reshape>(layer.op) && axis != no_preference) {
      axis = axis_after_reshape(graph.values[leader].shape, axis, shape);
    }
    if (weight[leader] == 0) weight[layer.output] = 0;
    // A tensor of one channel that becomes one of several has no layout worth keeping.
    const int wish = wished[layer.output];
    const bool joins_single_channels = std::holds_alternative<Concat>(layer.op) && wish != no_preference &&
                                       graph.values[leader].shape[wish] == 1;
    if (joins_single_channels) axis = wish;
    if (axis_demanded_by(layer.op) != no_preference) axis = axis_demanded_by(layer.op);
    innermost[layer.output] = usable_axis(shape, axis);
  }
  return innermost;
}

}  // namespace nngen
