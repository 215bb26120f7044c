#pragma once

#include "nngen/tensor.h"

namespace nngen {

inline Shape row_major_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

using CodeTensor = Tensor<int16_t>;  // Quantized values, of 8 or 16 bits.

// One tensor for each input of a model, or for each output.
using Frame = std::vector<FloatTensor>;
using CodeFrame = std::vector<CodeTensor>;

}  // namespace nngen
