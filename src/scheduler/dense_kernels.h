#pragma once

#include <utility>

#include "hardware/hardware.h"
#include "scheduler/vector_kernels.h"

// Kernels that multiply by weights. All their views are contiguous along the channels.
namespace nngen {

// The output view is the one after `pool`, a max pool of disjoint windows. `fold_width` is the array's input
// width if kernel rows may be folded into it, and 0 if not.
Kernel conv_kernel(const IntegerConv& conv, const KernelViews& views, int32_t pad_code, Window::Pair pool,
                   int fold_width);

// A computed right-hand side (B, K, N) is first copied into the layout of weight rows.
int64_t packed_matrix_bytes(const Shape& shape, const Hardware& hardware);
std::vector<std::pair<View, View>> packing_copies(const View& matrix, bool wide_input, int packed_buffer,
                                                  const Hardware& hardware);

// An output of one row, from an input of several, is their maximum.
Kernel matmul_kernel(const IntegerMatMul& matmul, const KernelViews& views, bool wide_input,
                     int packed_buffer, const Hardware& hardware);

}  // namespace nngen
