#pragma once

#include "scheduler/footprint.h"
#include "scheduler/walk.h"

namespace nngen {

// How one stream's tiles pass through the banks, if its buffer is not on chip whole.
struct Staging {
  int64_t slot_bytes = 0;
  int64_t transfers = 0;
  TransferTime each;
  double fill = 1;  // The mean tile against the largest.
};

// One way to cut a kernel: into tiles, which are loaded and stored, and each tile into walks, which are
// commands.
struct Tiling {
  Extents tile, walk;
  bool groups_outermost =
      false;  // Keeps weights and reloads the input, where the other order reloads weights.
  bool fill_gaps = false;

  int64_t tiles = 0;
  int64_t walks = 0;
  double compute_cycles = 0;
  double weight_cycles = 0;          // With the bus to themselves.
  double weight_bus_share = 1;       // Of all bandwidth, meanwhile.
  double exposed_weight_cycles = 0;  // While the array waits, because two walks' weights do not fit the ring.
  double late_weight_cycles = 0;     // Of those that the kernel before has no room to bring,
  double share_after_weights = 0;    // and the array's work that is left once the last have come.
  std::array<Staging, 3> staging;    // By Stream.
};

// The axes from outermost to innermost; reductions come last, so that partial sums finish before others
// begin.
AxisList loop_order(const Kernel& kernel, bool groups_outermost);

enum class Sums { whole, split };  // Whether a tile finishes its sums, or leaves partial ones to the next.

// Every tiling worth costing that the command fields, the weight ring and the partial sums allow. The banks
// play no part.
std::vector<Tiling> list_tilings(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware,
                                 const DramTiming& dram, Sums sums = Sums::whole);

}  // namespace nngen
