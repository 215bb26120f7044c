#pragma once

#include "scheduler/optimisations.h"
#include "scheduler/tiling_catalogue.h"

namespace nngen {

struct BufferPlan {
  Interval kernels;  // Its live range; empty if no kernel uses it.
  bool on_chip = false;
  int64_t address = 0;  // In the banks, or among the temporaries.
};

// Which buffers stay on chip, where the others lie in DRAM, and how each kernel is tiled.
struct MemoryPlan {
  std::vector<BufferPlan> buffers;
  std::vector<TilingChoice> tilings;
  Occupancy banks{0};
  int64_t temporaries_bytes = 0;

  double cycles() const;  // A first estimate, kernel by kernel.
};

struct Schedule : MemoryPlan {
  KernelGraph graph;
};

// Throws InputError if a kernel's smallest tile is too large for the banks.
Schedule make_schedule(KernelGraph graph, const Hardware& hardware, const DramTiming& dram,
                       const Optimisations& optimisations);

// The same, for a caller that tries many designs.
MemoryPlan plan_memories(const KernelGraph& graph, const Hardware& hardware, TilingCatalogue& catalogue,
                         const Optimisations& optimisations);

}  // namespace nngen
