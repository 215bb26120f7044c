#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/range.h"

namespace nngen {

// The highest few of the frames' peaks, on one side of zero.
struct Tail {
  std::array<float, 10> highest{};  // Falling.

  void add_peak(float peak);
};

struct ChannelTails {
  Tail below, above;
};

// Calibration sees few values of one channel, above all on a small plane, and other frames will go further.
// This gives each channel the range in which the errors of clipping and of rounding to 8 bits should balance.
std::vector<Range> likely_ranges(std::span<const ChannelTails> channels, size_t frames, int64_t plane);

// In a network of row norms, nothing ties a channel's size to its use: peaks carry meaning, and unseen data
// wakes silent channels. So none is cut, and none gets less than the median one, or after an activation less
// than nine in ten.
void keep_peaks(std::vector<Range>& ranges, std::span<const ChannelTails> channels);

}  // namespace nngen
