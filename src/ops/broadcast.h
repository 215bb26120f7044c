#pragma once

#include "base/rows.h"
#include "graph/shape_rules.h"

namespace nngen {

// Row-major strides, with 0 for each axis of size 1.
Shape broadcast_strides(const Shape& shape);

// function(a, b) for each element of two tensors of one rank.
template <typename A, typename B, typename Function>
auto broadcast_map(const Tensor<A>& a, const Tensor<B>& b, Function function) {
  auto result = filled_tensor<decltype(function(A{}, B{}))>(broadcast_shape(a.shape, b.shape));
  const auto row = [&](int64_t position, int64_t length, const auto& offsets, const auto& steps) {
    auto* out = result.data.data() + position;
    const A* left = a.data.data() + offsets[0];
    const B* right = b.data.data() + offsets[1];
    if (steps[0] == 0) {
      fill_row(out, length, [=, fixed = *left](int64_t i) { return function(fixed, right[i]); });
    } else if (steps[1] == 0) {
      fill_row(out, length, [=, fixed = *right](int64_t i) { return function(left[i], fixed); });
    } else {
      fill_row(out, length, [=](int64_t i) { return function(left[i], right[i]); });
    }
  };
  for_each_row<2>(result.shape, {broadcast_strides(a.shape), broadcast_strides(b.shape)}, row, 1);
  return result;
}

}  // namespace nngen
