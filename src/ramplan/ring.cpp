#include "ramplan/ring.h"

#include <algorithm>

namespace nngen {

Ring::Place Ring::find_or_take(int block, int64_t entries, int kernel, int last_kernel) {
  ++requests_;
  if (const auto found = residents_.find(block); found != residents_.end()) {
    found->second.latest_request = requests_;
    return {found->second.first, false};
  }
  const int64_t first = cheapest_place(entries, kernel);
  for (const int lost : blocks_under(first, entries)) {
    mark(residents_.at(lost), no_block);
    residents_.erase(lost);
  }
  mark(residents_[block] = {first, entries, requests_, last_kernel}, block);
  next_ = (first + entries) % capacity();
  return {first, true};
}

SmallVector<int> Ring::blocks_under(int64_t first, int64_t entries) const {
  SmallVector<int> blocks;
  for (int64_t entry = first; entry < first + entries; ++entry) {
    const int holder = holders_[entry < capacity() ? entry : entry - capacity()];
    if (holder != no_block && (blocks.empty() || (holder != blocks.back() && holder != blocks.front())))
      blocks.push_back(holder);
  }
  return blocks;
}

int64_t Ring::cheapest_place(int64_t entries, int kernel) const {
  const auto is_needed = [&](int block) { return residents_.at(block).last_kernel > kernel; };
  if (std::ranges::none_of(blocks_under(next_, entries), is_needed)) return next_;
  const auto loss_at = [&](int64_t first) {
    constexpr double loss_of_waiting = 0.3;  // The load cannot begin while the array reads the block before.
    double loss = 0;
    for (const int block : blocks_under(first, entries)) {
      const Resident& resident = residents_.at(block);
      const auto age = static_cast<double>(requests_ - resident.latest_request);
      // In a cycle, what was used last is needed last.
      loss += static_cast<double>(resident.entries) *
              ((is_needed(block) ? 1.5 - 0.5 / age : 0) + (age == 1 ? loss_of_waiting : 0));
    }
    return loss;
  };
  std::pair best(loss_at(next_), next_);
  for (const auto& [block, resident] : residents_) {
    for (const int64_t first : {resident.first, (resident.first + resident.entries) % capacity()}) {
      if (const double loss = loss_at(first); loss < best.first) best = {loss, first};
    }
  }
  return best.second;
}

void Ring::mark(const Resident& resident, int holder) {
  const int64_t before_end = std::min(resident.entries, capacity() - resident.first);
  std::fill_n(holders_.begin() + resident.first, before_end, holder);
  std::fill_n(holders_.begin(), resident.entries - before_end, holder);
}

}  // namespace nngen
