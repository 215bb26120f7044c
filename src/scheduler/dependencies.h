#pragma once

#include <boost/graph/adjacency_list.hpp>

#include "scheduler/task.h"

namespace nngen {

// A vertex for each task, and an edge to each task of another queue that must be complete before it starts.
// Each queue runs in order, so only the latest such task of a queue gets an edge.
using Dependencies = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

// Derives them from what the tasks read and write. Without `overlap`, each task also waits for the one
// before.
Dependencies find_dependencies(const std::vector<Task>& tasks, bool overlap);

}  // namespace nngen
