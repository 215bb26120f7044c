#pragma once

#include <string>
#include <string_view>

#include "base/shapes.h"
#include "graph/operators.h"

namespace nngen {

std::string_view operator_name(const Operator& op);

// All of these throw InputError when their rule is broken.
void check_operand_count(const std::vector<Shape>& operands, size_t count);
void check_axis(int axis, const Shape& shape);
Shape windowed_shape(const Window& window, const Shape& input);
Shape broadcast_shape(const Shape& a, const Shape& b);  // Of two shapes of one rank.

// The shape of an operator's result.
Shape result_shape(const Operator& op, const std::vector<Shape>& operands);

Shape shape_rule(const Conv& op, const std::vector<Shape>& operands);
Shape shape_rule(const MatMul& op, const std::vector<Shape>& operands);
Shape shape_rule(const MaxPool& op, const std::vector<Shape>& operands);
Shape shape_rule(const Reduce& op, const std::vector<Shape>& operands);
Shape shape_rule(const Softmax& op, const std::vector<Shape>& operands);
Shape shape_rule(const Normalize& op, const std::vector<Shape>& operands);
Shape shape_rule(const Unary& op, const std::vector<Shape>& operands);
Shape shape_rule(const Binary& op, const std::vector<Shape>& operands);
Shape shape_rule(const Reshape& op, const std::vector<Shape>& operands);
Shape shape_rule(const Transpose& op, const std::vector<Shape>& operands);
Shape shape_rule(const Slice& op, const std::vector<Shape>& operands);
Shape shape_rule(const Expand& op, const std::vector<Shape>& operands);
Shape shape_rule(const Concat& op, const std::vector<Shape>& operands);

}  // namespace nngen
