#include "quantize/calibration/ranges.h"

#include <array>

namespace nngen {
namespace {

constexpr int limit_count = 64;
constexpr double limit_ratio = 0.96;  // The last limit is a thirteenth of the first.
// A cut peak is a strong feature and its errors all have one sign, so they cost more than rounding noise.
constexpr double clipping_weight = 4;

struct Limit {
  double value, clipping_error;
};

// Candidates for one end of the range, from the extreme value inwards.
std::array<Limit, limit_count> candidate_limits(const std::vector<const Histogram*>& histograms,
                                                double extreme) {
  std::array<Limit, limit_count> limits{};
  for (int i = 0; i < limit_count; ++i) limits[i].value = extreme * std::pow(limit_ratio, i);
  for (const Histogram* histogram : histograms) {
    for (int bin = 0; bin < std::ssize(histogram->bins()); ++bin) {
      const double centre = histogram->centre(bin);
      if (histogram->bins()[bin] == 0 || centre * extreme <= 0) continue;
      const double share = static_cast<double>(histogram->bins()[bin]) / histogram->total();
      for (Limit& limit : limits) {
        const double excess =
            std::max(0.0, std::min(std::abs(centre), std::abs(extreme)) - std::abs(limit.value));
        limit.clipping_error += clipping_weight * share * excess * excess;
      }
    }
  }
  return limits;
}

double rounded_share(const std::vector<const Histogram*>& histograms) {
  double share = 0;
  for (const Histogram* histogram : histograms) {
    for (const int64_t count : histogram->bins()) share += static_cast<double>(count) / histogram->total();
  }
  return share;
}

}  // namespace

Range least_error_range(const std::vector<const Histogram*>& histograms, const Range& full, bool symmetric) {
  const double share = rounded_share(histograms);
  const auto lows = candidate_limits(histograms, full.low), highs = candidate_limits(histograms, full.high);
  Range best = full;
  double least_error = Range::infinity;
  for (const Limit& low : lows) {
    for (const Limit& high : highs) {
      const Range range{low.value, high.value};
      const double step = (symmetric ? 2 * range.magnitude() : range.width()) / UINT8_MAX;
      const double error = low.clipping_error + high.clipping_error + share * step * step / 12;
      if (error < least_error) {
        least_error = error;
        best = range;
      }
    }
  }
  return best;
}

}  // namespace nngen
