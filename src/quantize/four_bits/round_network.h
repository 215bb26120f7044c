#pragma once

#include "quantize/calibrated.h"

namespace nngen {

// Gives these convolutions 16 levels, in the graph and the plan. The frames go through the network layer by
// layer, so each is rounded for the inputs that it will get, and each of its channels gets back its mean and
// its deviation.
void round_to_four_bits(CalibratedNetwork& network, const std::set<ValueId>& results,
                        const FrameSource& frames, const Progress& progress);

}  // namespace nngen
