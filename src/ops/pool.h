#pragma once

#include <limits>

#include "graph/shape_rules.h"
#include "ops/padded_planes.h"

namespace nngen {

template <typename Element>
Tensor<Element> max_pool(const Window& window, const Tensor<Element>& x, Element pad_value) {
  using Limits = std::numeric_limits<Element>;
  const Element least = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  auto result = filled_tensor<Element>(windowed_shape(window, x.shape), least);
  const int64_t height = result.shape[2], width = result.shape[3];
  const auto larger = [](Element a, Element b) { return a > b ? a : b; };
  PaddedPlanes<Element> padded(window, x.shape, 1, pad_value);
  for (int64_t plane = 0; plane < x.shape[0] * x.shape[1]; ++plane) {
    padded.load(&x.data[plane * x.shape[2] * x.shape[3]]);
    for (int64_t y = 0; y < height; ++y) {
      Element* out = &result.data[(plane * height + y) * width];
      for (int64_t ky = 0; ky < window.kernel[0]; ++ky) {
        for (int64_t kx = 0; kx < window.kernel[1]; ++kx) padded.sweep(0, {ky, kx}, y, 0, out, width, larger);
      }
    }
  }
  return result;
}

FloatTensor evaluate(const MaxPool& op, const FloatTensor& x);

}  // namespace nngen
