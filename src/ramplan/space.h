#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace nngen {

struct Range {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
};

// The parts of 0..capacity that `taken` leaves free, in order, each shrunk to whole multiples of `grain`.
std::vector<Range> free_ranges(std::vector<Range> taken, int64_t capacity, int64_t grain);

// The place for `bytes` that is nearest to either end of the memory, which keeps the middle in one piece.
std::optional<Range> place_near_an_end(const std::vector<Range>& taken, int64_t capacity, int64_t grain,
                                       int64_t bytes);

// Which addresses of one memory are in use during each step of a schedule.
class Occupancy {
 public:
  explicit Occupancy(size_t steps) : taken_(steps) {}

  const std::vector<Range>& at(int64_t step) const { return taken_[step]; }
  std::vector<Range> during(Range steps) const;
  void take(Range steps, Range addresses);

 private:
  std::vector<std::vector<Range>> taken_;
};

}  // namespace nngen
