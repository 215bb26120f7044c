#include "ops/shape_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace nngen {

std::string shape_text(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

std::string_view operator_name(const Operator& op) {
  static constexpr std::array names{"Conv",   "MatMul",  "MaxPool",   "Reduce", "Softmax", "Unary",
                                    "Binary", "Reshape", "Transpose", "Slice",  "Expand",  "Concat"};
  static_assert(names.size() == std::variant_size_v<Operator>);
  return names[op.index()];
}

void check_size_limits(const Shape& shape) {
  if (shape.size() > max_tensor_rank) {
    refuse("a tensor has {} axes; the limit is {}", shape.size(), max_tensor_rank);
  }
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0) refuse("the shape {} has a negative size", shape_text(shape));
    if (size > max_tensor_elements / count) {
      refuse("the shape {} is past the limit of {} elements a tensor", shape_text(shape),
             max_tensor_elements);
    }
    count *= std::max<int64_t>(size, 1);
  }
}

void check_tensor_shape(const Shape& shape) {
  check_size_limits(shape);
  if (element_count(shape) == 0) refuse("the shape {} holds no elements", shape_text(shape));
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

}  // namespace nngen
