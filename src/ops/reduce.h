#pragma once

#include <algorithm>
#include <limits>

#include "graph/shape_rules.h"
#include "ops/broadcast.h"

// Reductions, for any element type. The reduced axes stay, with size 1.
namespace nngen {

template <typename Result, typename Element, typename Combine>
Tensor<Result> reduce_axes(const Tensor<Element>& x, const std::vector<int>& axes, Result first,
                           Combine combine) {
  Shape shape = x.shape;
  for (const int axis : axes) shape[axis] = 1;
  auto result = filled_tensor(shape, first);
  const auto row = [&](int64_t position, int64_t length, auto offsets, auto steps) {
    Result* out = &result.data[offsets[0]];
    for (int64_t i = 0; i < length; ++i, out += steps[0]) *out = combine(*out, x.data[position + i]);
  };
  for_each_row<1>(x.shape, {broadcast_strides(shape)}, row);
  return result;
}

template <typename Sum, typename Element>
Tensor<Sum> sum_axes(const Tensor<Element>& x, const std::vector<int>& axes) {
  return reduce_axes(x, axes, Sum{0}, std::plus<Sum>());
}

template <typename Element>
Tensor<Element> index_of_extreme(const Reduce& op, const Tensor<Element>& x) {
  auto result = filled_tensor<Element>(shape_rule(op, {x.shape}));
  const AxisSplit split(x.shape, op.axes[0]);
  for (int64_t line = 0; line < split.outer * split.inner; ++line) {
    const Element* in = &x.data[line / split.inner * split.size * split.inner + line % split.inner];
    int64_t best = 0;
    for (int64_t i = 1; i < split.size; ++i) {
      const Element value = in[i * split.inner], leader = in[best * split.inner];
      const bool beats = op.kind == Reduce::Kind::arg_max ? value > leader : value < leader;
      if (beats || (op.last_index && value == leader)) best = i;
    }
    result.data[line] = static_cast<Element>(best);
  }
  return result;
}

// The kinds that only compare: max, min, arg_max and arg_min.
template <typename Element>
Tensor<Element> reduce_extreme(const Reduce& op, const Tensor<Element>& x) {
  using Limits = std::numeric_limits<Element>;
  if (op.kind == Reduce::Kind::max) {
    return reduce_axes(x, op.axes, Limits::lowest(), [](Element a, Element b) { return std::max(a, b); });
  }
  if (op.kind == Reduce::Kind::min) {
    return reduce_axes(x, op.axes, Limits::max(), [](Element a, Element b) { return std::min(a, b); });
  }
  return index_of_extreme(op, x);
}

FloatTensor evaluate(const Reduce& op, const FloatTensor& x);
FloatTensor evaluate(const Softmax& op, const FloatTensor& x);
FloatTensor evaluate(const Softmax& op, const FloatTensor& x, const FloatTensor& mask);
FloatTensor evaluate(const Normalize& op, const FloatTensor& x, const FloatTensor& gains);

}  // namespace nngen
