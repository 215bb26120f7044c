#include "ramplan/temporaries.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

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
    const std::vector<Interval> gaps =
        free_ranges(occupancy.during(buffer.kernels), unbounded, region_alignment);
    const int64_t address =
        std::ranges::find_if(gaps, [&](const Interval& gap) { return gap.size() >= buffer.bytes; })->begin;
    occupancy.take(buffer.kernels, {address, address + buffer.bytes});
    placed.addresses[index] = address;
    placed.bytes = std::max(placed.bytes, round_up(address + buffer.bytes, region_alignment));
  }
  return placed;
}

}  // namespace

Temporaries place_temporaries(const std::vector<LiveBuffer>& buffers, size_t kernels) {
  constexpr int attempts = 32;
  std::vector<size_t> order(buffers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t index) { return buffers[index].bytes; });
  Temporaries latest = first_fit(buffers, kernels, order);
  Temporaries best = latest;
  for (int attempt = 1; attempt < attempts && !buffers.empty(); ++attempt) {
    const auto highest = std::ranges::max_element(
        order, {}, [&](size_t index) { return latest.addresses[index] + buffers[index].bytes; });
    std::rotate(order.begin(), highest, highest + 1);
    latest = first_fit(buffers, kernels, order);
    if (latest.bytes < best.bytes) best = latest;
  }
  return best;
}

}  // namespace nngen
