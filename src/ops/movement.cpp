#include "ops/movement.h"

#include <fmt/format.h>

#include "base/error.h"

namespace nngen {

Shape shape_rule(const Reshape& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  check_size_limits(op.shape);
  if (element_count(op.shape) != element_count(operands[0])) {
    refuse("cannot reshape {} to {}", shape_text(operands[0]), shape_text(op.shape));
  }
  return op.shape;
}

Shape shape_rule(const Transpose& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  std::vector<int> axes(operands[0].size());
  std::iota(axes.begin(), axes.end(), 0);
  if (!std::ranges::is_permutation(op.permutation, axes)) {
    refuse("[{}] is no order of the axes of {}", fmt::join(op.permutation, ", "), shape_text(operands[0]));
  }
  Shape result;
  for (const int axis : op.permutation) result.push_back(operands[0][axis]);
  return result;
}

Shape shape_rule(const Slice& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  const Shape& input = operands[0];
  if (op.start.size() != input.size() || op.step.size() != input.size() || op.shape.size() != input.size()) {
    refuse("a slice of {} needs a start, a step and a size for every axis", shape_text(input));
  }
  check_size_limits(op.shape);
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const int64_t step = op.step[axis];
    if (step == 0 || step > max_tensor_elements || step < -max_tensor_elements) {
      refuse("a slice cannot have a step of {}", step);
    }
    const auto inside = [&](int64_t index) { return index >= 0 && index < input[axis]; };
    if (op.shape[axis] == 0) continue;
    if (!inside(op.start[axis]) || !inside(op.start[axis] + (op.shape[axis] - 1) * step)) {
      refuse("a slice runs outside axis {} of {}", axis, shape_text(input));
    }
  }
  return op.shape;
}

Shape shape_rule(const Expand& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  if (broadcast_shape(operands[0], op.shape) != op.shape) {
    refuse("cannot expand {} to {}", shape_text(operands[0]), shape_text(op.shape));
  }
  return op.shape;
}

Shape shape_rule(const Concat& op, const std::vector<Shape>& operands) {
  if (operands.empty()) refuse("there is nothing to concatenate");
  check_axis(op.axis, operands[0]);
  Shape result = operands[0];
  result[op.axis] = 0;
  for (const Shape& part : operands) {
    Shape expected = operands[0];
    if (part.size() == expected.size()) expected[op.axis] = part[op.axis];
    if (part != expected) {
      refuse("cannot concatenate {} and {} along axis {}", shape_text(operands[0]), shape_text(part),
             op.axis);
    }
    result[op.axis] += part[op.axis];
  }
  check_size_limits(result);
  return result;
}

}  // namespace nngen
