#pragma once

#include <array>
#include <cstring>

#include "base/parallel.h"
#include "base/tensor.h"

// The two loops that the kernels are made of.
namespace nngen {

// out[i] = element(i). Blocks of a fixed size, made in a local buffer, vectorise without a test for overlap.
template <typename Element, typename Function>
inline void fill_row(Element* out, int64_t count, Function element) {
  constexpr int block_size = 16 / sizeof(Element);
  int64_t i = 0;
  for (; i + block_size <= count; i += block_size) {
    Element block[block_size];
    for (int j = 0; j < block_size; ++j) block[j] = element(i + j);
    std::memcpy(out + i, block, sizeof block);
  }
  for (; i < count; ++i) out[i] = element(i);
}

// Walks `shape` in row-major order through N strided views at once, in rows as long as all of them allow.
// Calls row(position, length, offsets, steps): the row's dense position, and where it lies in each view.
// Rows that are independent may say what an element costs, and then run on several threads.
template <size_t N, typename Row>
void for_each_row(const Shape& shape, const std::array<Shape, N>& strides, Row row,
                  int64_t element_cost = 0) {
  using PerView = std::array<int64_t, N>;
  struct Axis {
    int64_t size = 1;
    PerView steps{};
  };
  std::vector<Axis> axes;  // Innermost first.
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    Axis next{shape[axis]};
    bool continues = !axes.empty();
    for (size_t view = 0; view < N; ++view) {
      next.steps[view] = strides[view][axis];
      continues = continues && next.steps[view] == axes.back().steps[view] * axes.back().size;
    }
    if (continues) {
      axes.back().size *= next.size;
    } else {
      axes.push_back(next);
    }
  }
  if (axes.empty()) axes.emplace_back();

  const int64_t length = axes[0].size;
  if (element_count(shape) == 0) return;
  in_parallel(element_count(shape) / length, length * element_cost, [&](int64_t first, int64_t last) {
    PerView offsets{};
    Shape index(axes.size());
    const auto advance = [&](size_t axis, int64_t move) {
      index[axis] += move;
      for (size_t view = 0; view < N; ++view) offsets[view] += move * axes[axis].steps[view];
    };
    for (size_t axis = 1, rest = first; axis < axes.size(); rest /= axes[axis++].size)
      advance(axis, rest % axes[axis].size);
    for (int64_t number = first; number < last; ++number) {
      row(number * length, length, offsets, axes[0].steps);
      size_t axis = 1;
      for (; axis < axes.size() && index[axis] + 1 == axes[axis].size; ++axis) advance(axis, -index[axis]);
      if (axis < axes.size()) advance(axis, 1);
    }
  });
}

template <typename Element>
Tensor<Element> filled_tensor(const Shape& shape, Element value = {}) {
  return {shape, std::vector<Element>(element_count(shape), value)};
}

template <typename Target, typename Source>
Tensor<Target> cast_tensor(const Tensor<Source>& tensor) {
  return {tensor.shape, std::vector<Target>(tensor.data.begin(), tensor.data.end())};
}

// A shape seen as (outer, size, inner) round one of its axes.
struct AxisSplit {
  int64_t outer = 1, size = 1, inner = 1;
  AxisSplit(const Shape& shape, int axis) : size(shape[axis]) {
    for (int i = 0; i < axis; ++i) outer *= shape[i];
    for (size_t i = axis + 1; i < shape.size(); ++i) inner *= shape[i];
  }
};

template <typename Element>
Tensor<Element> copy_strided(const Tensor<Element>& x, const Shape& shape, const Shape& strides,
                             int64_t first = 0) {
  auto result = filled_tensor<Element>(shape);
  for_each_row<1>(shape, {strides}, [&](int64_t position, int64_t length, auto offsets, auto steps) {
    const Element* in = x.data.data() + first + offsets[0];
    for (int64_t i = 0; i < length; ++i) result.data[position + i] = in[i * steps[0]];
  });
  return result;
}

}  // namespace nngen
