#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/decompose.h"

namespace nngen {

// Sets each value's reach: what calibration saw with headroom, or what the operators prove, such as 1 after a
// sigmoid, so that a score which stayed low in calibration is not cut off later.
void add_reach(const Decomposition& decomposition, Statistics& statistics);

}  // namespace nngen
