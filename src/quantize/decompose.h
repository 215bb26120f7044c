#pragma once

#include <map>
#include <set>

#include "graph/graph.h"
#include "quantize/range.h"

namespace nngen {

// What a decomposition knows about its own values that calibration cannot find out.
struct Hints {
  std::set<ValueId> wide;          // These need 16 bits.
  std::set<ValueId> unrounded;     // A quantized model leaves these in float, yet bounds them.
  std::map<ValueId, Range> reach;  // Limits on the magnitude that 16 bits should hold.
};

struct Decomposition {
  Graph graph;
  Hints hints;
};

// Rewrites Softmax, division, Min and Max into what an epilogue can do, and copies the values whose codes are
// not free to suit their reader. Values keep their ids.
Decomposition decompose(const Graph& graph);

}  // namespace nngen
