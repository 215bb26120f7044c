#pragma once

#include <deque>
#include <map>

#include "ramplan/ring.h"
#include "scheduler/schedule.h"
#include "scheduler/shared_constants.h"
#include "scheduler/task.h"

namespace nngen {

// The use of DRAM, if any task could clash with it.
std::optional<Use> dram_use(const Schedule& schedule, int buffer, const Stripes& stripes, bool writes);

// Adds the loads of weights, channel scales and tables that compute tasks need, unless they are still on
// chip.
class ConstantLoader {
 public:
  ConstantLoader(const Schedule& schedule, const Hardware& hardware, TaskList& list)
      : schedule_(schedule),
        hardware_(hardware),
        list_(list),
        shared_(schedule.graph),
        weights_(hardware.weight_rows) {}

  // Fills in where the task finds its constants.
  void load_for(Task& task);

  // Sets rows aside for a walk of a later kernel. Their loads go between those of the walks until then.
  void reserve(int kernel_at_hand, int later_kernel, const Box& walk);

 private:
  int block_of(Target target, int kernel, Box box);
  int64_t load(Task& task, Ring& ring, Storage memory, int block, int64_t entries);
  SmallVector<Task, 2> loads_of(int block, int kernel, const Ring& ring, Storage memory, int64_t first,
                                const Extents& cuts) const;
  void append(Task load);
  void load_reserved(int kernel, int64_t bytes);
  void load_computed_weights(const Task& task, const Walk& walk, const Uses& uses, int64_t first_row);

  const Schedule& schedule_;
  const Hardware& hardware_;
  TaskList& list_;
  SharedConstants shared_;
  Ring weights_, channels_{channel_entries}, tables_{table_slots};
  std::map<ConstantBlock, int> blocks_;
  std::deque<Task> reserved_;
  std::vector<int16_t> levels_;  // That the loads so far leave in the hardware.
  int table_kernel_ = -1;        // The first of the latest kernels that share one table.
};

}  // namespace nngen
