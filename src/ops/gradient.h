#pragma once

#include "graph/operators.h"

namespace nngen {

// Carries a gradient from an operator's result back to one of its operands. Rounding counts as the identity,
// so that noise is followed through it. Of a convolution, only the input has a gradient. There is none for
// Softmax, norms, division, Min and Max, which the quantizer spells out first.
FloatTensor operand_gradient(const Operator& op, const std::vector<const FloatTensor*>& operands,
                             size_t index, const FloatTensor& result, const FloatTensor& gradient);

// The gradient of a convolution's weights at the middle of its window: (M, C / groups).
FloatTensor middle_tap_gradient(const Conv& op, const FloatTensor& x, const FloatTensor& gradient);

}  // namespace nngen
