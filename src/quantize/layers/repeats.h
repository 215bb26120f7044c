#pragma once

#include <map>

#include "graph/graph.h"

namespace nngen {

// From each value of an unrolled recurrence to the first value that has the same place in its step.
using Repeats = std::map<ValueId, ValueId>;

// A recurrence is a series of 1 x 1 Convs on one tensor of weights, each of which depends on the one before.
// If its steps get the same scales, they get the same integer weights, channel scales and tables.
Repeats find_repeats(const Graph& graph);

inline ValueId first_repeat(const Repeats& repeats, ValueId value) {
  const auto found = repeats.find(value);
  return found == repeats.end() ? value : found->second;
}

}  // namespace nngen
