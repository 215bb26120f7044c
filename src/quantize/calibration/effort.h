#pragma once

#include "base/frame_source.h"
#include "graph/graph.h"

namespace nngen {

// What one float run takes a processor, counted in MACs.
double float_run_work(const Graph& graph);

// As many of the frames, evenly spread, as `budget` MACs can run: `fewest` even so, and `most` at most.
FrameSource affordable_sample(const Graph& graph, const FrameSource& frames, double budget, size_t fewest,
                              size_t most);

}  // namespace nngen
