#pragma once

#include "quantize/calibrate.h"
#include "quantize/precision.h"

namespace nngen {

// A tensor has one scale, which leaves its weak channels few codes. Where only convolutions read it, this
// amplifies those channels and weakens the readers' weights to match. Returns whether the graph changed, and
// then its plan and statistics are out of date. Values keep their ids.
bool equalise_channels(Graph& graph, const Plan& plan, const Statistics& statistics, Precision precision);

}  // namespace nngen
