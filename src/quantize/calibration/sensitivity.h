#pragma once

#include "quantize/calibration/calibrate.h"

namespace nngen {

// A channel's sensitivity is the noise in the outputs, over their signal, that noise of variance 1 in that
// channel causes; likewise for a convolution's weights. One pass backwards, from random signs at the outputs,
// measures them all. Each tensor that goes into an output counts alike, so boxes do not drown scores.
// The first step of a recurrence holds the sensitivity of the weights that all its steps share.
void add_sensitivities(const Decomposition& decomposition, const FrameSource& frames, Statistics& statistics,
                       const Progress& progress);

}  // namespace nngen
