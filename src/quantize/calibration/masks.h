#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/decompose.h"

namespace nngen {

// Raises each Softmax's mask to the least depth that still hides any score, so that masked scores fit 16
// bits. Returns whether the graph changed, and then its plan and statistics are out of date.
bool limit_masks(Decomposition& decomposition, const Statistics& statistics);

}  // namespace nngen
