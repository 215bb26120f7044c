#pragma once

#include <cstdint>
#include <map>

namespace nngen {

// Hands out a memory's entries round and round, and remembers which blocks are still whole in it.
class Ring {
 public:
  struct Place {
    int64_t first;
    bool needs_loading;
  };

  explicit Ring(int64_t capacity) : capacity_(capacity) {}

  Place find_or_take(int block, int64_t entries) {
    const auto [start, is_new] = starts_.try_emplace(block, taken_);
    const bool needs_loading = is_new || taken_ - start->second > capacity_;
    if (needs_loading) {
      start->second = taken_;
      taken_ += entries;
    }
    return {start->second % capacity_, needs_loading};
  }

  int64_t capacity() const { return capacity_; }

 private:
  int64_t capacity_;
  int64_t taken_ = 0;
  std::map<int, int64_t> starts_;
};

}  // namespace nngen
