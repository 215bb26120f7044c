#include <algorithm>

#include "base/rows.h"
#include "graph/shape_rules.h"
#include "import/normalization.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

std::vector<int> reduced_axes(Call& call) {
  const int rank = call.input(0).rank();
  Shape indices = call.optional_list("axes", 1).value_or(Shape{});
  if (!call.flag("noop_with_empty_axes") && indices.empty()) indices = all_axes(rank);
  std::vector<int> axes = resolve_axes(indices, rank);
  std::ranges::sort(axes);
  return axes;
}

Operand with_keepdims(Call& call, const Operand& result, const std::vector<int>& axes) {
  Shape shape = result.shape;
  if (!call.flag("keepdims", true)) {
    for (size_t i = axes.size(); i-- > 0;) shape.erase(shape.begin() + axes[i]);
  }
  return call.builder.reshape(result, shape);
}

Operand apply_reduction(Call& call, const Reduce& reduce, const Operand& x) {
  return with_keepdims(call, call.builder.apply(reduce, {x}), reduce.axes);
}

template <Reduce::Kind kind>
Results convert_reduce(Call& call) {
  return {apply_reduction(call, {kind, reduced_axes(call)}, call.input(0))};
}

Operand sum_of(Call& call, const Operand& terms) {
  return apply_reduction(call, {Reduce::Kind::sum, reduced_axes(call)}, terms);
}

Results convert_reduce_mean(Call& call) {
  const Operand& x = call.input(0);
  if (!is_integer_type(x.type)) return convert_reduce<Reduce::Kind::mean>(call);
  const Operand sum = sum_of(call, x);
  const IntegerTensor count{{}, {element_count(x.shape) / std::max<int64_t>(element_count(sum.shape), 1)}};
  return {call.builder.binary(Binary::Kind::divide, sum, Operand::constant(count, x.type))};
}

Results convert_l1(Call& call) {
  return {sum_of(call, call.builder.apply(Unary{Unary::Kind::abs}, {call.input(0)}))};
}

Results convert_sum_square(Call& call) { return {sum_of(call, square(call.builder, call.input(0)))}; }

Results convert_l2(Call& call) {
  if (is_integer_type(call.input(0).type)) refuse("it is not supported on integers; cast them to float");
  return {call.builder.apply(Unary{Unary::Kind::sqrt}, convert_sum_square(call))};
}

// Halves are multiplied until one element is left, so a long axis takes few operators.
Operand product_along(GraphBuilder& builder, const Operand& x, int axis) {
  const int64_t size = x.shape[axis], half = size / 2;
  if (size == 1) return x;
  const Operand pairs = builder.multiply(builder.slice(x, axis, 0, half), builder.slice(x, axis, half, half));
  const Operand product = product_along(builder, pairs, axis);
  return size % 2 == 0 ? product : builder.multiply(product, builder.slice(x, axis, size - 1, 1));
}

Results convert_product(Call& call) {
  Operand x = call.input(0);
  check_tensor_shape(x.shape);
  const std::vector<int> axes = reduced_axes(call);
  for (const int axis : axes) x = product_along(call.builder, x, axis);
  return {with_keepdims(call, x, axes)};
}

template <Reduce::Kind kind>
Results convert_index_of(Call& call) {
  const int axis = call.input(0).axis(call.integer("axis", 0));
  Operand index = apply_reduction(call, {kind, {axis}, call.flag("select_last_index")}, call.input(0));
  index.type = ElementType::int64;
  return {index.reals ? Operand::constant(cast_tensor<int64_t>(*index.reals)) : index};
}

template <Reduce::Kind kind>
Results convert_global_pool(Call& call) {
  const Operand& x = call.input(0);
  Reduce reduce{kind};
  for (int axis = x.axis(2); axis < x.rank(); ++axis) reduce.axes.push_back(axis);
  return {call.builder.apply(reduce, {x})};
}

template <bool logarithm>
Results convert_softmax(Call& call) {
  const Operand& x = call.input(0);
  const bool joins_axes = call.opset < 13;  // All from `axis` on count as one.
  const int axis = x.axis(call.integer("axis", joins_axes ? 1 : -1));
  Shape shape = x.shape;
  if (const AxisSplit split(shape, axis); joins_axes && split.inner > 1) {
    shape.resize(axis);
    shape.push_back(split.size * split.inner);
  }
  const Operand result = call.builder.apply(Softmax{axis, logarithm}, {call.builder.reshape(x, shape)});
  return {call.builder.reshape(result, x.shape)};
}

}  // namespace

Converters reduce_converters() {
  using enum Reduce::Kind;
  return {
      {"ArgMax", convert_index_of<arg_max>},
      {"ArgMin", convert_index_of<arg_min>},
      {"GlobalAveragePool", convert_global_pool<mean>},
      {"GlobalMaxPool", convert_global_pool<max>},
      {"LogSoftmax", convert_softmax<true>},
      {"ReduceL1", convert_l1},
      {"ReduceL2", convert_l2},
      {"ReduceMax", convert_reduce<max>},
      {"ReduceMean", convert_reduce_mean},
      {"ReduceMin", convert_reduce<min>},
      {"ReduceProd", convert_product},
      {"ReduceSum", convert_reduce<sum>},
      {"ReduceSumSquare", convert_sum_square},
      {"Softmax", convert_softmax<false>},
  };
}

}  // namespace nngen::onnx_import
