#pragma once

#include <vector>

#include "base/range.h"
#include "quantize/calibration/histogram.h"

namespace nngen {

// The part of `full` that gives these tensors the least mean squared error in 8 bits. Both ranges include
// zero.
Range least_error_range(const std::vector<const Histogram*>& histograms, const Range& full, bool symmetric);

}  // namespace nngen
