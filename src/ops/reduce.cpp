#include "ops/reduce.h"

#include <cmath>

#include "base/error.h"

namespace nngen {

Shape shape_rule(const Reduce& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  const bool finds_index = op.kind == Reduce::Kind::arg_max || op.kind == Reduce::Kind::arg_min;
  if (finds_index && op.axes.size() != 1) refuse("an index is found along one axis, not {}", op.axes.size());
  Shape result = operands[0];
  for (const int axis : op.axes) {
    check_axis(axis, result);
    if (std::ranges::count(op.axes, axis) > 1) refuse("axis {} is reduced twice", axis);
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

FloatTensor evaluate(const Reduce& op, const FloatTensor& x) {
  if (op.kind != Reduce::Kind::sum && op.kind != Reduce::Kind::mean) return reduce_extreme(op, x);
  Tensor<double> sums = sum_axes<double>(x, op.axes);
  if (op.kind == Reduce::Kind::mean) {
    const int64_t terms = x.data.size() / sums.data.size();
    for (double& sum : sums.data) sum /= terms;
  }
  return cast_tensor<float>(sums);
}

FloatTensor evaluate(const Softmax& op, const FloatTensor& x) {
  const FloatTensor largest = reduce_extreme(Reduce{Reduce::Kind::max, {op.axis}}, x);
  const FloatTensor shifted = broadcast_map(x, largest, std::minus<>());
  FloatTensor powers = shifted;
  for (float& value : powers.data) value = std::exp(value);
  FloatTensor totals = cast_tensor<float>(sum_axes<double>(powers, {op.axis}));
  if (!op.logarithm) return broadcast_map(powers, totals, std::divides<>());
  for (float& total : totals.data) total = std::log(total);
  return broadcast_map(shifted, totals, std::minus<>());
}

}  // namespace nngen
