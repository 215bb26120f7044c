#pragma once

#include <variant>

#include "ramplan/space.h"
#include "scheduler/footprint.h"

namespace nngen {

// In the hardware's order.
enum Queue { constants_queue, load_queue, compute_queue, store_queue };
constexpr int queue_count = 4;

// The on-chip memory that a transfer fills or empties, in the hardware's order.
enum class Target { activations, weights, lane_weights, channels, table };

// Constants for one walk of a kernel, which lowering packs into the parameters.
struct ConstantBlock {
  Target target;
  int kernel;
  Box box;
  auto operator<=>(const ConstantBlock&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

struct Transfer {
  Target target = Target::activations;
  int buffer = -1;  // Either this or `block` says what `stripes` counts from.
  int block = -1;
  Stripes stripes;  // With at most two loops.
  int64_t chip_address = 0;
};

struct Compute {
  Box box;
  std::array<ChipLayout, 3> layouts;  // By Stream.
  int64_t weight_row = 0, channel_entry = 0, table_slot = 0;
  bool reads_partial = false, writes_partial = false;
};

// A stretch of some memory that a task reads or writes. Model outputs are memories of their own, after these.
enum Storage {
  banks_memory,
  weight_memory,
  channel_memory,
  table_memory,
  temporaries_memory,
  first_output_memory
};
struct Use {
  int memory;
  Interval range;
  bool writes;
};

// One command. The list of tasks is an order in which they could run one at a time.
struct Task {
  Queue queue;
  int kernel;
  std::variant<Transfer, Compute> work;
  std::vector<Use> uses;
};

struct TaskList {
  std::vector<Task> tasks;
  std::vector<ConstantBlock> blocks;
};

}  // namespace nngen
