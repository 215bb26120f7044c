#pragma once

#include "import/builder.h"

// Layers that model formats have in common, in terms of the graph's operators.
namespace nngen {

Operand swap_last_axes(GraphBuilder& builder, const Operand& x);
Operand zero_bias(GraphBuilder& builder, int64_t channels);

// NumPy's matmul. With a constant matrix on either side it is a 1 x 1 convolution.
Operand matrix_product(GraphBuilder& builder, const Operand& a, const Operand& b);

// x (..., K) by constant weights (N, K), plus a constant bias (N).
Operand fully_connected(GraphBuilder& builder, const Operand& x, const Operand& weights, const Operand& bias);

// Of an NCHW tensor. Of the window's padding, only `counted`'s is counted in the divisor.
Operand average_pool(GraphBuilder& builder, const Operand& x, const Window& window, const Window& counted);

// Pads an axis so that its output is ceil(size / stride) long.
void pad_to_same_size(Window& window, int axis, int64_t size, bool extra_at_end);

}  // namespace nngen
