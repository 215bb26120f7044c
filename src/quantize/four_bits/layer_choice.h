#pragma once

#include "quantize/calibrated.h"

namespace nngen {

// The results of the convolutions that get 4-bit weights: those whose nodes ask for it, and with
// `wherever_cheap` all others but the first, the last, and those that would lose too much. Depthwise,
// recurrent and given weights never do.
std::set<ValueId> choose_four_bit_layers(const CalibratedNetwork& network, bool wherever_cheap,
                                         const NodePrecisions& nodes);

// So that the channels' gains suit those weights.
void weigh_four_bit_noise(Statistics& statistics, const std::set<ValueId>& layers);

}  // namespace nngen
