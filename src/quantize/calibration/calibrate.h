#pragma once

#include <vector>

#include "base/frame_source.h"
#include "quantize/calibration/histogram.h"
#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"
#include "quantize/options.h"

namespace nngen {

struct ChannelStatistics {
  Range observed{0, 0};
  double mean = 0, mean_square = 0;
};

struct ValueStatistics {
  Range observed;
  double reach = 0;                         // The magnitude that 16 bits should hold; see add_reach.
  Histogram histogram;                      // Of the values that layers read.
  std::vector<ChannelStatistics> channels;  // Of a convolution's input.
};

// A value that was always zero gives no scale, so it gets that of 1.
inline double usable_reach(double reach) { return reach > 0 ? reach : 1; }

using Statistics = std::vector<ValueStatistics>;  // By the plan's ValueId.

// Runs the float graph on each frame and keeps summaries only. Refuses values that are not finite.
Statistics calibrate(const Decomposition& decomposition, const Plan& plan, const FrameSource& frames,
                     const QuantizeOptions& options);

}  // namespace nngen
