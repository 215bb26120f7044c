#pragma once

#include <map>
#include <set>

#include "base/range.h"
#include "graph/graph.h"
#include "quantize/layers/repeats.h"

namespace nngen {

// What a decomposition knows about its own values that calibration cannot find out.
struct Hints {
  std::set<ValueId> wide;             // These need 16 bits.
  std::set<ValueId> unrounded;        // A quantized model leaves these in float, yet bounds them.
  std::map<ValueId, ValueId> masked;  // From a sum of scores and a Softmax's mask, to the scores.
  std::map<ValueId, Range> reach;     // Limits on the magnitude that 16 bits should hold.
  std::map<ValueId, Range> factors;  // From a product with gains, to the 8-bit range that holds them exactly.
  Repeats repeats;
};

struct Decomposition {
  Graph graph;
  Hints hints;
};

// Rewrites Softmax, division, Min, Max and rounded fractions into what an epilogue can do, and copies the
// values whose codes are not free to suit their reader. Values keep their ids.
Decomposition decompose(const Graph& graph);

}  // namespace nngen
