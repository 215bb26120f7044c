#pragma once

#include <set>

#include "scheduler/bands.h"
#include "scheduler/schedule.h"

namespace nngen {

// The chains that would gain most from bands, by a rough count of what `plain` waits for; the best first.
// The count flatters long chains, so there is a proposal for each of several limits on their length.
std::set<std::vector<Chain>> promising_chains(const IntegerGraph& graph, const Schedule& plain,
                                              const Hardware& hardware, const DramTiming& dram);

}  // namespace nngen
