#include "quantize/calibration/tails.h"

#include <cstdint>
#include <numeric>

namespace nngen {
namespace {

constexpr double steps_over_noise =
    12.0 * UINT8_MAX * UINT8_MAX;  // A range's square over its rounding noise.

// Takes the peaks to thin out exponentially beyond the highest few.
double tail_limit(std::span<const float> highest, size_t frames, int64_t plane) {
  // A cut peak takes its neighbours with it, and their errors all have one sign.
  constexpr double peak_weight = 2;
  constexpr double least_spread = 0.03, lone_frame_spread = 0.15, least_kept = 0.8;
  const double peak = highest[0];
  if (peak == 0) return 0;
  const size_t count = std::min(highest.size() - 1, frames / 2);
  const double threshold = highest[count];
  const double spread =
      std::max(count == 0 ? lone_frame_spread * peak
                          : std::reduce(highest.begin(), highest.begin() + count, 0.0) / count - threshold,
               least_spread * peak);
  const double share = (count + 1.0) / (frames + 1.0);
  // Sets to zero the slope of: peak_weight share 2 spread^2 exp(-(limit - threshold) / spread), for clipping,
  // plus plane limit^2 / steps_over_noise, for rounding.
  const double odds = peak_weight * share * spread * steps_over_noise / (plane * peak);
  return std::max(threshold + spread * std::log(std::max(odds, 1.0)), least_kept * peak);
}

// The magnitude that this share of the channels stay within, of those that have any.
double size_at_rank(const std::vector<Range>& ranges, double share) {
  std::vector<double> sizes;
  sizes.reserve(ranges.size());
  for (const Range& range : ranges) {
    if (range.width() > 0) sizes.push_back(range.magnitude());
  }
  if (sizes.empty()) return 0;
  const auto place = sizes.begin() + static_cast<int64_t>(share * static_cast<double>(sizes.size()));
  std::ranges::nth_element(sizes, place);
  return *place;
}

Range hull_of(const std::vector<Range>& ranges) {
  Range all{0, 0};
  for (const Range& range : ranges) all = all.with(range);
  return all;
}

void widen_quiet_channels(std::vector<Range>& ranges, double least) {
  if (least == 0) return;
  const Range all = hull_of(ranges);
  for (Range& range : ranges) range = range.with(all.times(least / all.magnitude()));
}

// As if each channel had not seen its `skipped` highest peaks.
std::vector<Range> fitted_ranges(std::span<const ChannelTails> channels, size_t frames, int64_t plane,
                                 size_t skipped) {
  const auto limit = [&](const Tail& tail) {
    return tail_limit(std::span(tail.highest).subspan(skipped, tail.highest.size() - 1), frames - skipped,
                      plane);
  };
  std::vector<Range> ranges;
  ranges.reserve(channels.size());
  for (const auto& [below, above] : channels) ranges.push_back({-limit(below), limit(above)});
  // A channel that was quiet on few values may just not have met what it looks for.
  constexpr double most_of_median = 0.35, enough_values = 600;
  widen_quiet_channels(
      ranges, size_at_rank(ranges, 0.5) *
                  std::min(most_of_median, std::sqrt(enough_values / static_cast<double>(frames * plane))));
  return ranges;
}

// A trained channel that looks for one kind of thing has a heavier tail than its own peaks show. All channels
// together do show it: by how far each one's highest peak lies beyond the range that its other peaks give.
double headroom_for_surprises(std::span<const ChannelTails> channels, size_t frames, int64_t plane) {
  constexpr double most_headroom = 1.5, surprise_weight = 8;
  constexpr size_t fewest_frames = 4;
  if (frames < fewest_frames) return 1;
  const std::vector<Range> fitted = fitted_ranges(channels, frames, plane, 1);
  std::vector<double> surprises;
  for (size_t c = 0; c < channels.size(); ++c) {
    const double peak = std::max(channels[c].below.highest[0], channels[c].above.highest[0]);
    const double limit = fitted[c].magnitude();
    if (peak > limit) surprises.push_back(peak / std::max(limit, peak / (2 * most_headroom)));
  }
  // The least of: sum of clipping (surprise - headroom)^2, plus rounding headroom^2.
  std::ranges::sort(surprises, std::greater());
  const double clipping = surprise_weight / frames;
  double weight = static_cast<double>(channels.size() * plane) / steps_over_noise, pull = 0;
  for (const double surprise : surprises) {
    if (surprise <= pull / weight) break;
    pull += clipping * surprise;
    weight += clipping;
  }
  return std::clamp(pull / weight, 1.0, most_headroom);
}

}  // namespace

void Tail::add_peak(float peak) {
  for (float& held : highest) {
    if (peak > held) std::swap(peak, held);
  }
}

std::vector<Range> likely_ranges(std::span<const ChannelTails> channels, size_t frames, int64_t plane) {
  std::vector<Range> ranges = fitted_ranges(channels, frames, plane, 0);
  const double headroom = headroom_for_surprises(channels, frames, plane);
  for (Range& range : ranges) range = range.times(headroom);
  return ranges;
}

void keep_peaks(std::vector<Range>& ranges, std::span<const ChannelTails> channels) {
  constexpr double headroom = 1.2;
  const Range all = hull_of(ranges);
  const bool is_activated = -all.low < all.high / 4;
  widen_quiet_channels(ranges, size_at_rank(ranges, is_activated ? 0.9 : 0.5));
  for (size_t c = 0; c < ranges.size(); ++c)
    ranges[c] =
        ranges[c].with(Range{-channels[c].below.highest[0], channels[c].above.highest[0]}.times(headroom));
}

}  // namespace nngen
