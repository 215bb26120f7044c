#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/range.h"
#include "base/rows.h"
#include "quantize/calibration/histogram.h"

namespace nngen {

struct ChannelStatistics {
  Range observed{0, 0};
  Range likely{0, 0};  // What 8 bits should hold, with unseen frames in mind; see tails.h.
  double mean = 0, mean_square = 0;
  double sensitivity = 0;  // See sensitivity.h.
};

struct ValueStatistics {
  Range observed;
  double reach = 0;             // The magnitude that 16 bits should hold; see add_reach.
  Histogram histogram;          // Of the values that layers read.
  std::optional<Range> limits;  // Of a value with gains, in place of its histogram.
  std::vector<ChannelStatistics> channels;
  std::shared_ptr<const FloatTensor> weight_sensitivity;  // Of a convolution's result: (M, C / groups).
  bool is_made_up = false;  // No frame was run, so the model is only good for sizing.

  double sensitivity() const {
    double total = 0;
    for (const ChannelStatistics& channel : channels) total += channel.sensitivity;
    return total;
  }
};

// A value that was always zero gives no scale, so it gets that of 1.
inline double usable_reach(double reach) { return reach > 0 ? reach : 1; }

using Statistics = std::vector<ValueStatistics>;  // By the plan's ValueId.

// Channels lie along axis 1. A long table or vector has none to speak of, and counts as one.
inline AxisSplit channel_split(const Shape& shape) {
  constexpr int64_t most_rows = 4096;
  const bool has_channels = shape.size() == 4 || (shape.size() > 1 && shape[1] <= most_rows);
  return {has_channels ? shape : Shape{1, 1, element_count(shape)}, 1};
}

}  // namespace nngen
