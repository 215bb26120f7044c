#pragma once

#include <algorithm>

#include "base/rows.h"
#include "graph/operators.h"

namespace nngen {

// Planes of an NCHW tensor inside a window's padding, so that kernels need no test for the border.
template <typename Element>
class PaddedPlanes {
 public:
  PaddedPlanes(const Window& window, const Shape& input, int64_t planes, Element pad_value)
      : window_(window),
        planes_(planes),
        height_(input[2]),
        width_(input[3]),
        row_size_(width_ + window.pad_begin[1] + window.pad_end[1]),
        plane_size_(row_size_ * (height_ + window.pad_begin[0] + window.pad_end[0])),
        data_(planes * plane_size_, pad_value) {}

  void load(const Element* in) {
    for (int64_t plane = 0; plane < planes_; ++plane) {
      Element* out = &data_[plane * plane_size_ + window_.pad_begin[0] * row_size_ + window_.pad_begin[1]];
      for (int64_t y = 0; y < height_; ++y, in += width_) std::copy_n(in, width_, out + y * row_size_);
    }
  }

  // out[x] = combine(out[x], what kernel position (ky, kx) reads for the output at (y, first + x))
  template <typename Combine>
  void sweep(int64_t plane, Window::Pair tap, int64_t y, int64_t first, Element* out, int64_t count,
             Combine combine) const {
    const int64_t stride = window_.stride[1];
    const int64_t row = y * window_.stride[0] + tap[0] * window_.dilation[0];
    const Element* in =
        &data_[plane * plane_size_ + row * row_size_ + first * stride + tap[1] * window_.dilation[1]];
    if (stride == 1) {
      fill_row(out, count, [=](int64_t x) { return combine(out[x], in[x]); });
    } else {
      fill_row(out, count, [=](int64_t x) { return combine(out[x], in[x * stride]); });
    }
  }

 private:
  Window window_;
  int64_t planes_, height_, width_, row_size_, plane_size_;
  std::vector<Element> data_;
};

}  // namespace nngen
