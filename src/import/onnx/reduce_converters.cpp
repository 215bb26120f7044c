#include <algorithm>

#include "import/onnx/call.h"
#include "ops/rows.h"

namespace nngen::onnx_import {
namespace {

Operand apply_reduction(Call& call, Reduce reduce) {
  std::ranges::sort(reduce.axes);
  const Operand result = call.builder.apply(reduce, {call.input(0)});
  Shape shape = result.shape;
  if (!call.flag("keepdims", true)) {
    for (size_t i = reduce.axes.size(); i-- > 0;) shape.erase(shape.begin() + reduce.axes[i]);
  }
  return call.builder.reshape(result, shape);
}

template <Reduce::Kind kind>
Results convert_reduce(Call& call) {
  const int rank = call.input(0).rank();
  Shape axes = call.optional_list("axes", 1).value_or(Shape{});
  if (!call.flag("noop_with_empty_axes") && axes.empty()) axes = all_axes(rank);
  return {apply_reduction(call, {kind, resolve_axes(axes, rank)})};
}

template <Reduce::Kind kind>
Results convert_index_of(Call& call) {
  const int axis = call.input(0).axis(call.integer("axis", 0));
  Operand index = apply_reduction(call, {kind, {axis}, call.flag("select_last_index")});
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
      {"ReduceMax", convert_reduce<max>},
      {"ReduceMean", convert_reduce<mean>},
      {"ReduceMin", convert_reduce<min>},
      {"ReduceSum", convert_reduce<sum>},
      {"Softmax", convert_softmax<false>},
  };
}

}  // namespace nngen::onnx_import
