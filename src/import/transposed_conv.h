#pragma once

#include "import/builder.h"

namespace nngen {

// Of an NCHW tensor, with constant weights (C, M / groups, kh, kw) and a constant bias, (M) or a scalar.
// The window's pads crop the result; a negative one extends it.
// It is one Conv with a channel for each phase of the stride, then depth-to-space and a crop.
Operand transposed_conv(GraphBuilder& builder, const Operand& x, const Operand& weights, const Operand& bias,
                        const Conv& conv);

// Sets the pads of an axis so that an input of `size` gives `result` elements. `extension` is added at the
// end before the surplus is shared between both sides.
void crop_transposed_to(Window& window, int axis, int64_t size, int64_t result, bool extra_at_end,
                        int64_t extension = 0);

}  // namespace nngen
