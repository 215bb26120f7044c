#include "graph/shape_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "graph/grid.h"

namespace nngen {

std::string_view operator_name(const Operator& op) {
  static constexpr std::array names{"Conv",   "MatMul", "MaxPool",  "Reduce",    "Softmax",
                                    "Unary",  "Binary", "Reshape",  "Transpose", "Slice",
                                    "Expand", "Concat", "Normalize"};
  static_assert(names.size() == std::variant_size_v<Operator>);
  return names[op.index()];
}

void check_operand_count(const std::vector<Shape>& operands, size_t count) {
  if (operands.size() != count) refuse("expected {} operands, not {}", count, operands.size());
}

void check_axis(int axis, const Shape& shape) {
  if (axis < 0 || axis >= std::ssize(shape)) refuse("the shape {} has no axis {}", shape_text(shape), axis);
}

Shape windowed_shape(const Window& window, const Shape& input) {
  if (input.size() != 4) refuse("a window needs an NCHW tensor, not {}", shape_text(input));
  const auto check = [](const char* what, int64_t value, int64_t least) {
    if (value < least || value > max_tensor_elements) refuse("a window cannot have a {} of {}", what, value);
  };
  Shape result = input, padded = input;
  for (int axis : {0, 1}) {
    check("kernel", window.kernel[axis], 1);
    check("stride", window.stride[axis], 1);
    check("dilation", window.dilation[axis], 1);
    check("padding", window.pad_begin[axis], 0);
    check("padding", window.pad_end[axis], 0);
    padded[2 + axis] += window.pad_begin[axis] + window.pad_end[axis];
    if (window.span(axis) > padded[2 + axis]) {
      refuse("a window of {} does not fit the padded input of {}", window.span(axis), padded[2 + axis]);
    }
    result[2 + axis] = window.output_size(axis, input[2 + axis]);
  }
  check_size_limits(padded);
  return result;
}

Shape result_shape(const Operator& op, const std::vector<Shape>& operands) {
  Shape shape = std::visit([&](const auto& each) { return shape_rule(each, operands); }, op);
  check_tensor_shape(shape);
  return shape;
}

Shape broadcast_shape(const Shape& a, const Shape& b) {
  if (a.size() != b.size()) refuse("the shapes {} and {} differ in rank", shape_text(a), shape_text(b));
  Shape result = a;
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1) {
      result[axis] = b[axis];
    } else if (b[axis] != 1 && b[axis] != a[axis]) {
      refuse("the shapes {} and {} do not broadcast", shape_text(a), shape_text(b));
    }
  }
  check_size_limits(result);
  return result;
}

Shape shape_rule(const Conv& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 3);
  const Shape &x = operands[0], &weights = operands[1], &bias = operands[2];
  Shape result = windowed_shape(op.window, x);
  if (op.groups < 1 || weights.size() != 4 || x[1] % op.groups != 0 || weights[0] % op.groups != 0 ||
      weights != Shape{weights[0], x[1] / op.groups, op.window.kernel[0], op.window.kernel[1]}) {
    refuse("weights of {} do not suit an input of {}, a {}x{} kernel and {} group(s)", shape_text(weights),
           shape_text(x), op.window.kernel[0], op.window.kernel[1], op.groups);
  }
  if (bias != Shape{weights[0]})
    refuse("a bias of {} does not suit {} filters", shape_text(bias), weights[0]);
  result[1] = weights[0];
  return result;
}

Shape shape_rule(const MatMul&, const std::vector<Shape>& operands) {
  check_operand_count(operands, 2);
  const Shape &a = operands[0], &b = operands[1];
  if (a.size() != 3 || b.size() != 3 || a[0] != b[0] || a[2] != b[1]) {
    refuse("cannot multiply matrices of {} and {}", shape_text(a), shape_text(b));
  }
  return {a[0], a[1], b[2]};
}

Shape shape_rule(const MaxPool& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  const Window& window = op.window;
  Shape result = windowed_shape(window, operands[0]);
  if (op.pads_with_zero) return result;
  for (int axis : {0, 1}) {
    const int64_t last_start = (result[2 + axis] - 1) * window.stride[axis] - window.pad_begin[axis];
    if (window.pad_begin[axis] >= window.span(axis) || last_start >= operands[0][2 + axis]) {
      refuse("a pool's window lies wholly in the padding, where it has no maximum");
    }
  }
  return result;
}

Shape shape_rule(const Reduce& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  const bool finds_index = op.kind == Reduce::Kind::arg_max || op.kind == Reduce::Kind::arg_min;
  if (finds_index && op.axes.size() != 1) refuse("an index is found along one axis, not {}", op.axes.size());
  Shape result = operands[0];
  for (const int axis : op.axes) {
    check_axis(axis, result);
    if (std::ranges::count(op.axes, axis) > 1) refuse("axis {} is reduced twice", axis);
    if (finds_index && result[axis] == 0) refuse("axis {} is empty, so no element has the index", axis);
    result[axis] = 1;
  }
  return result;
}

Shape shape_rule(const Softmax& op, const std::vector<Shape>& operands) {
  const bool has_mask = operands.size() == 2;
  check_operand_count(operands, has_mask ? 2 : 1);
  check_axis(op.axis, operands[0]);
  if (has_mask && broadcast_shape(operands[0], operands[1]) != operands[0])
    refuse("a mask is larger than its scores");
  return operands[0];
}

Shape shape_rule(const Normalize& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 2);
  shape_rule(Reduce{Reduce::Kind::mean, op.axes}, {operands[0]});
  if (op.order != 1 && op.order != 2) refuse("a norm cannot have the order {}", op.order);
  return shape_rule(Expand{operands[0]}, {operands[1]});
}

Shape shape_rule(const Unary& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  if (std::isnan(op.alpha) || std::isnan(op.beta)) refuse("a function's parameter is not a number");
  const bool rounds = op.kind == Unary::Kind::round8 || op.kind == Unary::Kind::round16;
  const float furthest_zero = op.kind == Unary::Kind::round8 ? 128 : 32768;
  if (rounds && !(op.alpha > 0 && std::isfinite(op.alpha) && std::abs(op.beta) <= furthest_zero))
    refuse("a scale or zero point is out of range");
  return operands[0];
}

Shape shape_rule(const Binary&, const std::vector<Shape>& operands) {
  check_operand_count(operands, 2);
  return broadcast_shape(operands[0], operands[1]);
}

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
