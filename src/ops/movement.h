#pragma once

#include <algorithm>

#include "graph/shape_rules.h"
#include "ops/broadcast.h"

// Data movement, for any element type.
namespace nngen {

template <typename Element>
using Operands = std::vector<const Tensor<Element>*>;

template <typename Element>
std::vector<Shape> shapes_of(const Operands<Element>& operands) {
  std::vector<Shape> shapes;
  shapes.reserve(operands.size());
  for (const auto* operand : operands) shapes.push_back(operand->shape);
  return shapes;
}

template <typename Element>
Tensor<Element> move_data(const Reshape& op, const Tensor<Element>& x) {
  return {shape_rule(op, {x.shape}), x.data};
}

template <typename Element>
Tensor<Element> move_data(const Transpose& op, const Tensor<Element>& x) {
  const Shape shape = shape_rule(op, {x.shape}), dense = row_major_strides(x.shape);
  Shape strides;
  for (const int axis : op.permutation) strides.push_back(dense[axis]);
  return copy_strided(x, shape, strides);
}

template <typename Element>
Tensor<Element> move_data(const Slice& op, const Tensor<Element>& x) {
  const Shape shape = shape_rule(op, {x.shape});
  Shape strides = row_major_strides(x.shape);
  int64_t first = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    first += op.start[axis] * strides[axis];
    strides[axis] *= op.step[axis];
  }
  return copy_strided(x, shape, strides, first);
}

template <typename Element>
Tensor<Element> move_data(const Expand& op, const Tensor<Element>& x) {
  return copy_strided(x, shape_rule(op, {x.shape}), broadcast_strides(x.shape));
}

template <typename Element>
Tensor<Element> move_data(const Concat& op, const Operands<Element>& parts) {
  Tensor<Element> result{shape_rule(op, shapes_of(parts))};
  result.data.reserve(element_count(result.shape));
  const AxisSplit split(result.shape, op.axis);
  for (int64_t outer = 0; outer < split.outer; ++outer) {
    for (const auto* part : parts) {
      const int64_t length = part->shape[op.axis] * split.inner;
      const auto first = part->data.begin() + outer * length;
      result.data.insert(result.data.end(), first, first + length);
    }
  }
  return result;
}

template <typename Op>
concept ViewOperator = std::is_same_v<Op, Reshape> || std::is_same_v<Op, Transpose> ||
    std::is_same_v<Op, Slice> || std::is_same_v<Op, Expand>;

template <typename Op>
concept MovementOperator = ViewOperator<Op> || std::is_same_v<Op, Concat>;

// So that a visitor needs one case for every MovementOperator.
template <ViewOperator Op, typename Element>
Tensor<Element> move_data(const Op& op, const Operands<Element>& operands) {
  return move_data(op, *operands.front());
}

}  // namespace nngen
