#include "ramplan/space.h"

#include <algorithm>
#include <boost/range/algorithm_ext/erase.hpp>

#include "base/integers.h"

namespace nngen {

Intervals free_ranges(Intervals taken, int64_t capacity, int64_t grain) {
  std::ranges::sort(taken, {}, &Interval::begin);
  taken.push_back({capacity, capacity});
  Intervals free;
  int64_t begin = 0;
  for (const Interval& range : taken) {
    const int64_t end = range.begin / grain * grain;
    if (end > begin) free.push_back({begin, end});
    begin = std::max(begin, round_up(range.end, grain));
  }
  return free;
}

std::optional<Interval> place_near_an_end(const Intervals& taken, int64_t capacity, int64_t grain,
                                          int64_t bytes) {
  const int64_t padded = round_up(bytes, grain);
  Intervals gaps = free_ranges(taken, capacity, grain);
  boost::remove_erase_if(gaps, [&](const Interval& gap) { return gap.size() < padded; });
  if (gaps.empty()) return std::nullopt;
  const int64_t begin =
      gaps.front().begin <= capacity - gaps.back().end ? gaps.front().begin : gaps.back().end - padded;
  return Interval{begin, begin + bytes};
}

Intervals Occupancy::during(Interval kernels) const {
  Intervals ranges;
  for (int64_t kernel = kernels.begin; kernel < kernels.end; ++kernel) {
    const Intervals& added = (kernel == kernels.begin ? taken_ : begun_)[kernel];
    ranges.insert(ranges.end(), added.begin(), added.end());
  }
  return ranges;
}

void Occupancy::take(Interval kernels, Interval addresses) {
  if (kernels.size() > 0) begun_[kernels.begin].push_back(addresses);
  for (int64_t kernel = kernels.begin; kernel < kernels.end; ++kernel) taken_[kernel].push_back(addresses);
}

}  // namespace nngen
