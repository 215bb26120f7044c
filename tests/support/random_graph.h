#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.h"

namespace nngen::testing {

// A small network drawn from all operators and their attributes. Its values stay finite on random_frames.
Graph random_graph(uint32_t seed);

// Likewise, of norms, attention, and what turns or reduces rows.
Graph random_row_graph(uint32_t seed);

// With channels that fill whole words of the banks, as the wide epilogue needs.
Graph random_word_graph(uint32_t seed);

// Channels shuffled or picked between two convolutions.
Graph random_shuffle_graph(uint32_t seed);

// Uniform in -1..1.
std::vector<Frame> random_frames(const Graph& graph, int count, uint32_t seed);

}  // namespace nngen::testing
