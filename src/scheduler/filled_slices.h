#pragma once

#include "hardware/hardware.h"
#include "scheduler/kernel.h"
#include "scheduler/optimisations.h"

namespace nngen {

// The quickest form of a kernel, of those that give idle slices of the array or the second epilogue something
// to do. Pixels that are left over get a kernel of their own.
std::vector<Kernel> with_filled_slices(Kernel kernel, const KernelGraph& graph, const Hardware& hardware,
                                       const Optimisations& optimisations);

// The array's cycles for the kernels. Weights count as if it waited for them, as it does where the bus is
// busy.
int64_t rough_cycles(const std::vector<Kernel>& kernels, const KernelGraph& graph, const Hardware& hardware);

}  // namespace nngen
