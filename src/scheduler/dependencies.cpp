#include "scheduler/dependencies.h"

#include <map>

namespace nngen {
namespace {

using LatestTasks = std::array<int, queue_count>;
constexpr LatestTasks no_tasks = {-1, -1, -1, -1};

// For each stretch of one memory, the latest tasks that wrote it and that have read it since.
class History {
 public:
  void record(const Use& use, int task, Queue queue, LatestTasks& must_follow) {
    const auto first = split_at(use.range.begin);
    const auto end = split_at(use.range.end);
    for (auto stretch = first; stretch != end; ++stretch) {
      State& state = stretch->second;
      for (int other = 0; other < queue_count; ++other) {
        must_follow[other] =
            std::max({must_follow[other], state.writer[other], use.writes ? state.readers[other] : -1});
      }
      state.readers[queue] = task;
    }
    if (!use.writes) return;
    stretches_.erase(std::next(first), end);
    first->second = {};
    first->second.writer[queue] = task;
  }

 private:
  struct State {
    LatestTasks writer = no_tasks, readers = no_tasks;
  };

  std::map<int64_t, State>::iterator split_at(int64_t address) {
    const auto before = std::prev(stretches_.upper_bound(address));
    return before->first == address ? before
                                    : stretches_.try_emplace(std::next(before), address, before->second);
  }

  std::map<int64_t, State> stretches_{{0, State{}}};
};

}  // namespace

Dependencies find_dependencies(const std::vector<Task>& tasks, bool overlap) {
  Dependencies graph(tasks.size());
  std::map<int, History> memories;
  std::vector<std::pair<int, Use>> stored;
  int last_store = -1;
  for (int index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    // A kernel never reads what it writes, though the two may interleave in a Concat, so its stores count
    // only for later kernels. A store needs no edge for DRAM: the compute that it follows has followed all
    // earlier loads.
    if (index > 0 && tasks[index - 1].kernel != task.kernel) {
      LatestTasks implied = no_tasks;
      for (const auto& [store, use] : stored) memories[use.memory].record(use, store, store_queue, implied);
      stored.clear();
    }
    LatestTasks must_follow = no_tasks;
    for (const Use& use : task.uses) {
      if (use.memory >= temporaries_memory && use.writes) {
        stored.emplace_back(index, use);
      } else {
        memories[use.memory].record(use, index, task.queue, must_follow);
      }
    }
    if (!overlap && index > 0) must_follow[tasks[index - 1].queue] = index - 1;
    for (int queue = 0; queue < queue_count; ++queue) {
      if (queue != task.queue && must_follow[queue] >= 0) boost::add_edge(index, must_follow[queue], graph);
    }
    if (std::holds_alternative<CallToHost>(task.work) && last_store >= 0)
      boost::add_edge(index, last_store, graph);
    if (task.queue == store_queue) last_store = index;
  }
  return graph;
}

}  // namespace nngen
