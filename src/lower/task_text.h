#pragma once

#include "scheduler/timeline.h"

namespace nngen {

// A line for each task, under the queue and number of its command: its estimated cycles, what it does and
// what it waits for.
std::string task_list_text(const KernelGraph& graph, const std::vector<Task>& tasks,
                           const Dependencies& dependencies, const std::vector<TaskTime>& times);

}  // namespace nngen
