#pragma once

#include "scheduler/kernel.h"

namespace nngen {

// A copy that changes the contiguous axis, as squares for the transposer. Empty if it does not, or if squares
// would be too small to pay.
std::vector<Kernel> turned_copies(const View& from, const View& to, int lanes);

}  // namespace nngen
