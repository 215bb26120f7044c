#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace nngen {

using Shape = std::vector<int64_t>;

inline int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

inline Shape row_major_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

// Dense and row-major.
template <typename Element>
struct Tensor {
  Shape shape;
  std::vector<Element> data;

  bool operator==(const Tensor&) const = default;
};

using FloatTensor = Tensor<float>;
using CodeTensor = Tensor<int16_t>;  // Quantized values, of 8 or 16 bits.

// One tensor for each input of a model, or for each output.
using Frame = std::vector<FloatTensor>;
using CodeFrame = std::vector<CodeTensor>;

}  // namespace nngen
