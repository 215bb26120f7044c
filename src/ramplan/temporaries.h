#pragma once

#include "ramplan/space.h"

namespace nngen {

struct LiveBuffer {
  int64_t bytes = 0;
  Interval steps;
};

// DRAM addresses, on 64-byte boundaries, that buffers share when their live ranges do not meet.
// Greedy by size, after Pisarchyk and Lee, "Efficient Storage Management for Deep Neural Net Inference", with
// first fit in place of their best fit.
std::vector<int64_t> place_temporaries(const std::vector<LiveBuffer>& buffers, size_t steps);

}  // namespace nngen
