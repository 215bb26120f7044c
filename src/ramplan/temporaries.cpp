#include "ramplan/temporaries.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>

#include "base/integers.h"
#include "hardware/hardware.h"

namespace nngen {
namespace {

Temporaries first_fit(const std::vector<LiveBuffer>& buffers, size_t kernels,
                      const std::vector<size_t>& order) {
  constexpr int64_t unbounded = std::numeric_limits<int64_t>::max() / 2;
  Occupancy occupancy(kernels);
  Temporaries placed{std::vector<int64_t>(buffers.size())};
  for (const size_t index : order) {
    const LiveBuffer& buffer = buffers[index];
    const Intervals gaps = free_ranges(occupancy.during(buffer.kernels), unbounded, region_alignment);
    const int64_t address =
        std::ranges::find_if(gaps, [&](const Interval& gap) { return gap.size() >= buffer.bytes; })->begin;
    occupancy.take(buffer.kernels, {address, address + buffer.bytes});
    placed.addresses[index] = address;
    placed.bytes = std::max(placed.bytes, round_up(address + buffer.bytes, region_alignment));
  }
  return placed;
}

// No placement takes less.
int64_t most_live_bytes(const std::vector<LiveBuffer>& buffers, size_t kernels) {
  std::vector<int64_t> changes(kernels + 1);
  for (const LiveBuffer& buffer : buffers) {
    changes[buffer.kernels.begin] += round_up(buffer.bytes, region_alignment);
    changes[buffer.kernels.end] -= round_up(buffer.bytes, region_alignment);
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return std::ranges::max(changes);
}

}  // namespace

// The largest go first, or else those that live longest; then whichever ends highest moves to the front.
Temporaries place_temporaries(const std::vector<LiveBuffer>& buffers, size_t kernels) {
  constexpr int attempts = 32;
  const int64_t least = most_live_bytes(buffers, kernels);
  std::optional<Temporaries> best;
  for (const bool by_life : {false, true}) {
    std::vector<size_t> order(buffers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](size_t index) {
      return by_life ? buffers[index].kernels.size() : buffers[index].bytes;
    });
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Temporaries latest = first_fit(buffers, kernels, order);
      if (latest.bytes <= least) return latest;
      if (!best || latest.bytes < best->bytes) best = latest;
      const auto highest = std::ranges::max_element(
          order, {}, [&](size_t index) { return latest.addresses[index] + buffers[index].bytes; });
      std::rotate(order.begin(), highest, highest + 1);
    }
  }
  return best.value();
}

}  // namespace nngen
