#pragma once

#include <map>
#include <set>

#include "base/range.h"
#include "graph/graph.h"
#include "quantize/layers/repeats.h"

namespace nngen {

// A norm's values whose steps follow that of its input; see rows/norms.cpp.
struct ScaledRows {
  ValueId input, centred, sizes, peak, inverse, result;
  double least_peak = 0;
  ValueId inverse_size = -1, factor = -1;  // If one factor for each row does all the scaling.
};

// What self-attention adds to its scores: (matrices, queries, keys), or what broadcasts to that.
struct KeyMask {
  ValueId term = -1;
  float hiding_level = 0;
};

// What a decomposition knows about its own values that calibration cannot find out.
struct Hints {
  std::set<ValueId> wide;            // These need 16 bits.
  std::set<ValueId> unrounded;       // A quantized model leaves these in float, yet bounds them.
  std::set<ValueId> before_table;    // A sum or product of two tensors, whose layer does the function too.
  std::map<ValueId, Range> reach;    // Limits on the magnitude that 16 bits should hold.
  std::map<ValueId, Range> ranges;   // These hold whatever the data.
  std::map<ValueId, Range> factors;  // From a product with gains, to the 8-bit range that holds them exactly.
  std::map<ValueId, ValueId> follows;  // The first reaches at least as far as the second.
  std::map<ValueId, float> floors;  // From an input that is a mask, to the value below which all are alike.
  std::set<ValueId> powers;         // Attention's exp(score - maximum), as the array reads it.
  std::vector<ScaledRows> norms;
  std::optional<KeyMask> key_mask;
  Repeats repeats;
};

struct Decomposition {
  Graph graph;
  Hints hints;
};

}  // namespace nngen
