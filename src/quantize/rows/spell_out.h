#pragma once

#include "base/frame_source.h"
#include "quantize/layers/hints.h"

namespace nngen {

// Rewrites each Softmax and each norm into passes over its rows. The frames tell how deep masks must be. With
// `narrow`, the array's operands will mostly have 8 bits. Values keep their ids.
Decomposition spell_out_rows(const Graph& graph, const FrameSource& frames, bool narrow);

}  // namespace nngen
