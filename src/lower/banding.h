#pragma once

#include "lower/sizing.h"
#include "scheduler/bands.h"

namespace nngen {

// Runs in bands each promising chain of layers that then makes the estimated frame shorter.
Sized with_bands(Sized plain, const IntegerGraph& graph, const DramTiming& dram,
                 const Optimisations& optimisations);

// Compiles the graph with just these chains in bands, whether or not they pay.
Program lower_in_bands(const IntegerGraph& graph, const std::vector<Chain>& chains, const Hardware& hardware,
                       const DramTiming& dram, const Optimisations& optimisations);

}  // namespace nngen
