#pragma once

#include <array>
#include <cstring>

#include "graph/tensor.h"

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
template <size_t N, typename Row>
void for_each_row(const Shape& shape, const std::array<Shape, N>& strides, Row row) {
  using PerView = std::array<int64_t, N>;
  struct Axis {
    int64_t size = 1;
    PerView steps{};
    int64_t index = 0;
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

  PerView offsets{};
  for (int64_t position = 0, count = element_count(shape); position < count; position += axes[0].size) {
    row(position, axes[0].size, offsets, axes[0].steps);
    for (auto axis = axes.begin() + 1; axis != axes.end(); ++axis) {
      const int64_t move = axis->index + 1 < axis->size ? 1 : -axis->index;
      axis->index += move;
      for (size_t view = 0; view < N; ++view) offsets[view] += move * axis->steps[view];
      if (move == 1) break;
    }
  }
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

}  // namespace nngen
