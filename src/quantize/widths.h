#pragma once

#include "quantize/decompose.h"
#include "quantize/plan.h"
#include "quantize/quantize.h"

namespace nngen {

// For each value, whether a convolution or matrix product depends on it.
std::vector<bool> values_before_array(const Plan& plan);

// 8 or 16 for each value. A layer that keeps codes has one width.
std::vector<int> choose_widths(const Plan& plan, const Hints& hints, Precision precision);

}  // namespace nngen
