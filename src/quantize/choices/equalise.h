#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/decompose.h"
#include "quantize/options.h"

namespace nngen {

// A tensor has one scale, which leaves its weak channels few codes. Where only convolutions read it, this
// amplifies those channels and weakens the readers' weights to match. Returns whether the graph changed, and
// then its plan and statistics are out of date. Values keep their ids.
//
// A table has one scale too. With `splits_gates`, a function x gate(x) such as SiLU takes a pass of its own,
// in which only the gate goes through the table and the amplified x multiplies it.
bool equalise_channels(Decomposition& decomposition, const Plan& plan, const Statistics& statistics,
                       const QuantizeOptions& options);

}  // namespace nngen
