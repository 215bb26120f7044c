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

// Dense and row-major.
template <typename Element>
struct Tensor {
  Shape shape;
  std::vector<Element> data;

  bool operator==(const Tensor&) const = default;
};

using FloatTensor = Tensor<float>;

enum class ElementType { float32, float16, float64, int8, uint8, int16, int32, int64, uint16, int4, uint4 };

constexpr bool is_integer_type(ElementType type) {
  return type != ElementType::float32 && type != ElementType::float16 && type != ElementType::float64;
}

}  // namespace nngen
