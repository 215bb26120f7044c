#pragma once

#include "graph/operators.h"
#include "quantize/four_bits/codebook.h"

namespace nngen {

// Rounds a filter's weights one after another, and lets those still to come make up for the errors so far, as
// far as the inputs are correlated. This is GPTQ (Frantar et al., 2022), by one Cholesky factor and without
// an inverse. Without inputs, each weight takes its nearest level.
FloatTensor round_with_compensation(const Conv& conv, FloatTensor weights, const Codebook& book,
                                    const std::vector<FloatTensor>& inputs);

}  // namespace nngen
