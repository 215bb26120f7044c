#pragma once

#include "scheduler/schedule.h"
#include "scheduler/task.h"

namespace nngen {

constexpr int64_t max_tasks = 2'000'000;

// Walks every tile of a schedule: its loads, its compute commands with their constants, and its store.
TaskList list_tasks(const Schedule& schedule, const Hardware& hardware);

}  // namespace nngen
