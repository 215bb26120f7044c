#pragma once

#include "graph/integer_graph.h"
#include "hardware/hardware.h"
#include "scheduler/kernel.h"
#include "scheduler/optimisations.h"

namespace nngen {

// Turns layers into kernels over buffers. Data movement becomes views, and a copy only where no view can say
// it.
KernelGraph assign_kernels(const IntegerGraph& graph, const Hardware& hardware,
                           const Optimisations& optimisations);

// Otherwise designs that differ only in the sizes of their RAMs have the same kernels.
bool kernels_depend_on_rams(const IntegerGraph& graph);

}  // namespace nngen
