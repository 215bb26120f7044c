#pragma once

#include "base/frame_source.h"
#include "quantize/calibration/statistics.h"
#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"
#include "quantize/options.h"

namespace nngen {

// Runs the float graph on each frame and keeps summaries only. Refuses values that are not finite.
Statistics calibrate(const Decomposition& decomposition, const Plan& plan, const FrameSource& frames,
                     const QuantizeOptions& options);

// Makes room for a new plan's values, and looks at the constants that its layers read.
void observe_constants(const Plan& plan, Statistics& statistics);

}  // namespace nngen
