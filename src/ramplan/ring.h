#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/small_vector.h"

namespace nngen {

// Hands out a memory's entries round and round, and remembers which blocks are still whole in it. It steps
// over blocks that a later kernel needs, so a recurrence that is too large reloads only its excess.
class Ring {
 public:
  struct Place {
    int64_t first;
    bool needs_loading;
  };

  explicit Ring(int64_t capacity) : holders_(capacity, no_block) {}

  // `kernel` asks for the block, and `last_kernel` is the last that will.
  Place find_or_take(int block, int64_t entries, int kernel = 0, int last_kernel = 0);

  bool holds(int block) const { return residents_.contains(block); }
  int64_t capacity() const { return std::ssize(holders_); }

 private:
  static constexpr int no_block = -1;

  struct Resident {
    int64_t first = 0, entries = 0;
    int64_t latest_request = 0;
    int last_kernel = 0;
  };

  SmallVector<int> blocks_under(int64_t first, int64_t entries) const;
  int64_t cheapest_place(int64_t entries, int kernel) const;
  void mark(const Resident& resident, int holder);

  std::vector<int> holders_;  // The block in each entry.
  std::map<int, Resident> residents_;
  int64_t next_ = 0, requests_ = 0;
};

}  // namespace nngen
