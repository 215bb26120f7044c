#pragma once

#include <set>

#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"

namespace nngen {

// A route is all the channels that must have one gain: from the filter that makes a channel, through Relus,
// pools, views and residual sums, to the weights that read it.
struct Routes {
  static constexpr int pinned = 0;  // Its gain is 1.

  int count = 1;
  std::vector<std::vector<int>> of_value;  // For each channel. Empty if all are pinned, or for a mere view.
  std::set<ValueId> multiplied;            // Their producer cannot carry a gain, so a product follows it.

  int at(ValueId value, size_t channel) const {
    return value >= std::ssize(of_value) || of_value[value].empty() ? pinned : of_value[value][channel];
  }
};

// Of a constant operand: one number for each channel of `shape`.
bool is_channel_constant(const Value& value, const Shape& shape);

Routes trace_routes(const Decomposition& decomposition, const Plan& plan,
                    const std::set<ValueId>& may_multiply);

}  // namespace nngen
