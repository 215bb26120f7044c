#pragma once

#include "quantize/calibrate.h"
#include "quantize/weights.h"

namespace nngen {

// Turns all that follows a layer's core into integers. `sums` has one entry, or one for each channel.
Epilogue encode_epilogue(const FusedLayer& layer, const std::vector<SumMeaning>& sums,
                         const std::vector<Format>& formats, const Statistics& statistics);

}  // namespace nngen
