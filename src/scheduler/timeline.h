#pragma once

#include "scheduler/dependencies.h"
#include "scheduler/schedule.h"

namespace nngen {

struct TaskTime {
  double work = 0;  // Cycles of its unit, were it alone.
  double bus = 0;   // Cycles of DRAM bandwidth.
  double read_beats = 0;
  double start = 0, end = 0;
};

// Estimates when each task runs, with the four queues at work together and transfers sharing the bus.
std::vector<TaskTime> estimate_timeline(const Schedule& schedule, const std::vector<Task>& tasks,
                                        const Dependencies& dependencies, const Hardware& hardware,
                                        const DramTiming& dram);

}  // namespace nngen
