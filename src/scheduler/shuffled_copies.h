#pragma once

#include "scheduler/kernel.h"

namespace nngen {

// A copy that interleaves a few contiguous runs, or picks every few elements of one, as products with
// matrices of zeros and ones. Empty if it is neither, or if lanes or the transposer do it as fast.
std::vector<Kernel> shuffled_copies(const View& from, const View& to, int lanes, bool has_transposer);

}  // namespace nngen
