#pragma once

#include "ramplan/space.h"

namespace nngen {

struct LiveBuffer {
  int64_t bytes = 0;
  Interval kernels;
};

struct Temporaries {
  std::vector<int64_t> addresses;
  int64_t bytes = 0;
};

// DRAM addresses, on 64-byte boundaries, that buffers share when their live ranges do not meet.
// First fit, largest first; then, a few times over, whichever buffer ended highest goes first.
Temporaries place_temporaries(const std::vector<LiveBuffer>& buffers, size_t kernels);

}  // namespace nngen
