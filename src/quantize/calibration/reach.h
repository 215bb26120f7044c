#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/decompose.h"

namespace nngen {

// What the operators prove of each value. A bound that grows with the steps of a recurrence is left out.
std::vector<Range> lasting_bounds(const Decomposition& decomposition);

// Puts the ranges that hold whatever the data in place of what calibration saw.
void apply_known_ranges(const Hints& hints, Statistics& statistics);

// Sets each value's reach: what calibration saw with headroom, or what the operators prove, such as 1 after a
// sigmoid, so that a score which stayed low in calibration is not cut off later.
void add_reach(const Decomposition& decomposition, Statistics& statistics);

// May come before that. An unseen photo can drive a channel far beyond what calibration saw, so the precision
// that the outputs do not need of a 16-bit feature map is spent on headroom.
void leave_room_in_feature_maps(const Plan& plan, Statistics& statistics, Precision precision);

}  // namespace nngen
