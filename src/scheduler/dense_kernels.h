#pragma once

#include <utility>

#include "hardware/hardware.h"
#include "scheduler/vector_kernels.h"

// Kernels that multiply by weights. All their views are contiguous along the channels.
namespace nngen {

// Where a convolution's kernel has its loops along the rows (direction 0) or the columns (1).
constexpr int conv_pixel_axis(int direction) { return depth_axis + 2 + 3 * direction; }
constexpr int conv_tap_axis(int direction) { return conv_pixel_axis(direction) + 2; }

// The output view is the one after `pool`, a max pool of disjoint windows.
Kernel conv_kernel(const IntegerConv& conv, const KernelViews& views, int32_t pad_code, Window::Pair pool);

// A kernel row is one stripe of bytes when pixels are dense, so its taps and channels share the lanes if that
// pays.
void fold_kernel_row(Kernel& conv, int lanes);

// A computed right-hand side (B, K, N) is first copied into the layout of weight rows.
int64_t packed_matrix_bytes(const Shape& shape, const Hardware& hardware);
std::vector<std::pair<View, View>> packing_copies(const View& matrix, bool wide_input, int packed_buffer,
                                                  const Hardware& hardware);

// An output of one row, from an input of several, is their maximum.
Kernel matmul_kernel(const IntegerMatMul& matmul, const KernelViews& views, bool wide_input,
                     int packed_buffer, const Hardware& hardware);

}  // namespace nngen
