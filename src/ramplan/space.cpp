#include "ramplan/space.h"

#include <algorithm>

#include "base/integers.h"

namespace nngen {

std::vector<Range> free_ranges(std::vector<Range> taken, int64_t capacity, int64_t grain) {
  std::ranges::sort(taken, {}, &Range::begin);
  taken.push_back({capacity, capacity});
  std::vector<Range> free;
  int64_t begin = 0;
  for (const Range& range : taken) {
    const int64_t end = range.begin / grain * grain;
    if (end > begin) free.push_back({begin, end});
    begin = std::max(begin, round_up(range.end, grain));
  }
  return free;
}

std::optional<Range> place_near_an_end(const std::vector<Range>& taken, int64_t capacity, int64_t grain,
                                       int64_t bytes) {
  const int64_t padded = round_up(bytes, grain);
  std::vector<Range> gaps = free_ranges(taken, capacity, grain);
  std::erase_if(gaps, [&](const Range& gap) { return gap.size() < padded; });
  if (gaps.empty()) return std::nullopt;
  const int64_t begin =
      gaps.front().begin <= capacity - gaps.back().end ? gaps.front().begin : gaps.back().end - padded;
  return Range{begin, begin + bytes};
}

std::vector<Range> Occupancy::during(Range steps) const {
  std::vector<Range> ranges;
  for (int64_t step = steps.begin; step < steps.end; ++step) {
    ranges.insert(ranges.end(), taken_[step].begin(), taken_[step].end());
  }
  return ranges;
}

void Occupancy::take(Range steps, Range addresses) {
  for (int64_t step = steps.begin; step < steps.end; ++step) taken_[step].push_back(addresses);
}

}  // namespace nngen
