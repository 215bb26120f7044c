#include "ramplan/temporaries.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "hardware/hardware.h"

namespace nngen {

std::vector<int64_t> place_temporaries(const std::vector<LiveBuffer>& buffers, size_t steps) {
  constexpr int64_t unbounded = std::numeric_limits<int64_t>::max() / 2;
  std::vector<size_t> order(buffers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t index) { return buffers[index].bytes; });

  Occupancy occupancy(steps);
  std::vector<int64_t> addresses(buffers.size());
  for (const size_t index : order) {
    const LiveBuffer& buffer = buffers[index];
    const std::vector<Interval> gaps =
        free_ranges(occupancy.during(buffer.steps), unbounded, region_alignment);
    addresses[index] =
        std::ranges::find_if(gaps, [&](const Interval& gap) { return gap.size() >= buffer.bytes; })->begin;
    occupancy.take(buffer.steps, {addresses[index], addresses[index] + buffer.bytes});
  }
  return addresses;
}

}  // namespace nngen
