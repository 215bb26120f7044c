#pragma once

#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"
#include "quantize/layers/precision.h"

namespace nngen {

// For each value, whether a convolution or matrix product depends on it.
std::vector<bool> values_before_array(const Plan& plan);

// A node's precision sets the weights and inputs of its layers. Refuses a name that no layer has.
WidthChoice widths_by_node(const Plan& plan, Precision precision, const NodePrecisions& nodes);

// 8 or 16 for each value. A layer that keeps codes has one width.
std::vector<int> choose_widths(const Plan& plan, const Hints& hints, const WidthChoice& choice);

}  // namespace nngen
