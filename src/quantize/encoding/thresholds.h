#pragma once

#include "quantize/encoding/weights.h"

namespace nngen {

// Where a layer's result has 16 values at most, one flipped value is a large error. This moves each channel's
// bias and multiplier until every step lies between the same two sums as in the model. The inputs and weights
// must be exact.
void make_thresholds_exact(IntegerConv& conv, const FusedLayer& layer, const std::vector<SumMeaning>& sums,
                           const Format& input, const Format& output);

}  // namespace nngen
