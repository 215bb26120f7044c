#pragma once

#include "scheduler/plan.h"
#include "scheduler/task.h"

namespace nngen {

constexpr int64_t max_tasks = 2'000'000;

// Walks every tile of a plan: its loads, its compute commands with their constants, and its store.
TaskList list_tasks(const Plan& plan, const Hardware& hardware);

}  // namespace nngen
