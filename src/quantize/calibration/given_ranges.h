#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/decompose.h"

namespace nngen {

// Takes from a quantized model the range of each rounded value. What is computed from those alone is bounded
// by them, which serves in place of synthetic calibration. Returns whether some range still rests on
// calibration.
bool apply_given_ranges(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                        bool synthetic_frames);

}  // namespace nngen
