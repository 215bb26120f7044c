#include "quantize/calibration/tails.h"

#include <gtest/gtest.h>

#include <random>

namespace nngen::testing {
namespace {

// The share of the channels whose next 200 frames leave their range, and the mean range over the mean peak.
template <typename Distribution>
std::pair<double, double> outcome(Distribution peaks, int64_t plane) {
  constexpr size_t channels = 256, frames = 50;
  std::mt19937 random(1);
  std::vector<ChannelTails> tails(channels);
  for (ChannelTails& channel : tails) {
    for (size_t frame = 0; frame < frames; ++frame) channel.above.add_peak(peaks(random));
  }
  const std::vector<Range> ranges = likely_ranges(tails, frames, plane);
  double clipped = 0, widths = 0, seen = 0;
  for (size_t c = 0; c < channels; ++c) {
    float next = 0;
    for (int frame = 0; frame < 200; ++frame) next = std::max(next, peaks(random));
    clipped += next > ranges[c].high;
    widths += ranges[c].width();
    seen += tails[c].above.highest[0];
  }
  return {clipped / channels, widths / seen};
}

TEST(Tails, ALightTailGetsLittleRoomAndIsSeldomClipped) {
  const auto [clipped, room] = outcome(std::normal_distribution<float>(10, 1), 49);
  EXPECT_LT(clipped, 0.1);
  EXPECT_LT(room, 1.4);
}

// With the highest peak as its limit, four channels in five would clip.
TEST(Tails, AHeavyTailOnASmallPlaneGetsMuch) {
  const auto [clipped, room] = outcome(std::lognormal_distribution<float>(0, 1), 49);
  EXPECT_LT(clipped, 0.2);
  EXPECT_GT(room, 2);
}

TEST(Tails, ALargePlaneTradesItsRarePeaksForFinerSteps) {
  const std::lognormal_distribution<float> peaks(0, 1);
  EXPECT_LT(outcome(peaks, 1 << 18).second, 0.5 * outcome(peaks, 49).second);
}

}  // namespace
}  // namespace nngen::testing
