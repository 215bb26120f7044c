#pragma once

#include "scheduler/kernel.h"

// Neighbouring pixels of a convolution read much the same inputs. So the array makes several from one pass
// over all their taps, each with the filter in its own place and zeros around it. A depthwise convolution
// stacks them in the slices. A dense one has them side by side, as further filters.
namespace nngen {

struct Neighbours {
  int direction = 0;  // Rows or columns.
  int count = 1;
};

// Both take the kernel as `conv_kernel` gives it.
bool can_make_together(const Kernel& conv, const Neighbours& neighbours);
std::vector<Kernel> making_together(Kernel conv, const Neighbours& neighbours);

}  // namespace nngen
