#pragma once

#include <map>

#include "base/frame_source.h"
#include "graph/graph.h"

namespace nngen {

// What the frames show of a Softmax that has a mask.
struct MaskFacts {
  double depth = 0;        // The least that still hides any score, so that masked scores fit 16 bits.
  double lowest = 0;       // Of the mask.
  bool only_hides = true;  // Each element is 0, or far too low for any score.
};

// By the Softmax's result. Those with computed masks share one depth, and so the masks' codes.
std::map<ValueId, MaskFacts> survey_masks(const Graph& graph, const FrameSource& frames);

}  // namespace nngen
