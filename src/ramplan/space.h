#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/small_vector.h"

namespace nngen {

struct Interval {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  bool overlaps(const Interval& other) const { return begin < other.end && other.begin < end; }
};

using Intervals = SmallVector<Interval>;

// The parts of 0..capacity that `taken` leaves free, in order, each shrunk to whole multiples of `grain`.
Intervals free_ranges(Intervals taken, int64_t capacity, int64_t grain);

// The place for `bytes` that is nearest to either end of the memory, which keeps the middle in one piece.
std::optional<Interval> place_near_an_end(const Intervals& taken, int64_t capacity, int64_t grain,
                                          int64_t bytes);

// Which addresses of one memory are in use during each kernel of a schedule.
class Occupancy {
 public:
  explicit Occupancy(size_t kernels) : taken_(kernels), begun_(kernels) {}

  const Intervals& at(int64_t kernel) const { return taken_[kernel]; }
  Intervals during(Interval kernels) const;
  void take(Interval kernels, Interval addresses);

 private:
  std::vector<Intervals> taken_;
  std::vector<Intervals> begun_;  // Those of them that the kernel is the first to use.
};

}  // namespace nngen
