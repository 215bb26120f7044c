#pragma once

#include "hardware/units.h"
#include "quantize/calibration/statistics.h"
#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"
#include "quantize/layers/precision.h"

namespace nngen {

// A tensor has one scale, which leaves its weak channels few codes. This gives each channel a gain, which the
// weights that read it undo. The plan is then out of date. Values keep their ids.
void equalise_channels(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                       const WidthChoice& widths, const Units& units);

}  // namespace nngen
