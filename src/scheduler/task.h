#pragma once

#include <variant>

#include "ramplan/space.h"
#include "scheduler/footprint.h"

namespace nngen {

enum Queue {
  constants_queue = NNGEN_CONSTANTS_QUEUE,
  load_queue = NNGEN_LOAD_QUEUE,
  compute_queue = NNGEN_COMPUTE_QUEUE,
  store_queue = NNGEN_STORE_QUEUE
};
constexpr int queue_count = NNGEN_QUEUES;

// The on-chip memory that a transfer fills or empties.
enum class Target {
  activations = NNGEN_TO_ACTIVATIONS,
  weights = NNGEN_TO_WEIGHTS,
  lane_weights = NNGEN_TO_LANE_WEIGHTS,
  channels = NNGEN_TO_CHANNELS,
  table = NNGEN_TO_TABLE,
  slice_weights = NNGEN_TO_SLICE_WEIGHTS,
  levels = NNGEN_TO_LEVELS,
  packed_weights = NNGEN_TO_PACKED_WEIGHTS
};

constexpr bool is_in_ring(Target target) {
  return target == Target::weights || target == Target::lane_weights || target == Target::slice_weights ||
         target == Target::packed_weights;
}

// Constants for one walk of a kernel, which lowering packs into the parameters.
struct ConstantBlock {
  Target target;
  int kernel;
  Box box;
  std::strong_ordering operator<=>(const ConstantBlock&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

struct Transfer {
  Target target = Target::activations;
  int buffer = -1;  // Either this or `block` says what `stripes` counts from.
  int block = -1;
  Stripes stripes;  // With at most two loops.
  int64_t chip_address = 0;
  std::optional<int64_t> second_offset;  // Where a second master reads stripes of the same form.

  int ports() const { return second_offset ? 2 : 1; }
};

struct Compute {
  Box box;
  std::array<ChipLayout, 3> layouts;  // By Stream.
  std::array<Interval, 3> ranges;     // By Stream: where it takes the banks' ports; empty if it does not.
  int64_t weight_row = 0, channel_entry = 0, table_slot = 0;
  bool reads_partial = false, writes_partial = false;
};

// It lies in the store queue, and waits for the stores before it.
struct CallToHost {
  uint32_t opcode = 0;
};

// A stretch of some memory that a task reads or writes. Model outputs are memories of their own, after these.
enum Storage {
  banks_memory,
  weight_memory,
  channel_memory,
  table_memory,
  calls_memory,  // Each call writes its own number, and the loads of what the host wrote read that.
  temporaries_memory,
  first_output_memory
};
struct Use {
  int memory;
  Interval range;
  bool writes;
};
using Uses = SmallVector<Use, 6>;

// One command. The list of tasks is an order in which they could run one at a time.
struct Task {  // NOLINT(bugprone-exception-escape): a move throws only if memory has run out.
  Queue queue;
  int kernel;
  std::variant<Transfer, Compute, CallToHost> work;
  Uses uses;
};

struct TaskList {
  std::vector<Task> tasks;
  std::vector<ConstantBlock> blocks;
};

}  // namespace nngen
