#include "ramplan/space.h"

#include <algorithm>

#include "base/integers.h"

namespace nngen {

std::vector<Interval> free_ranges(std::vector<Interval> taken, int64_t capacity, int64_t grain) {
  std::ranges::sort(taken, {}, &Interval::begin);
  taken.push_back({capacity, capacity});
  std::vector<Interval> free;
  int64_t begin = 0;
  for (const Interval& range : taken) {
    const int64_t end = range.begin / grain * grain;
    if (end > begin) free.push_back({begin, end});
    begin = std::max(begin, round_up(range.end, grain));
  }
  return free;
}

std::optional<Interval> place_near_an_end(const std::vector<Interval>& taken, int64_t capacity, int64_t grain,
                                          int64_t bytes) {
  const int64_t padded = round_up(bytes, grain);
  std::vector<Interval> gaps = free_ranges(taken, capacity, grain);
  std::erase_if(gaps, [&](const Interval& gap) { return gap.size() < padded; });
  if (gaps.empty()) return std::nullopt;
  const int64_t begin =
      gaps.front().begin <= capacity - gaps.back().end ? gaps.front().begin : gaps.back().end - padded;
  return Interval{begin, begin + bytes};
}

std::vector<Interval> Occupancy::during(Interval kernels) const {
  std::vector<Interval> ranges;
  for (int64_t kernel = kernels.begin; kernel < kernels.end; ++kernel) {
    const std::vector<Interval>& added = (kernel == kernels.begin ? taken_ : begun_)[kernel];
    ranges.insert(ranges.end(), added.begin(), added.end());
  }
  return ranges;
}

void Occupancy::take(Interval kernels, Interval addresses) {
  if (kernels.size() > 0) begun_[kernels.begin].push_back(addresses);
  for (int64_t kernel = kernels.begin; kernel < kernels.end; ++kernel) taken_[kernel].push_back(addresses);
}

}  // namespace nngen
