#pragma once

#include <map>

#include "quantize/calibration/statistics.h"
#include "quantize/layers/decompose.h"
#include "quantize/layers/plan.h"

// One table serves all channels, with steps that suit the strongest. Where a function is x gate(x), as SiLU
// and HardSwish are, the convolution may store x with its gains instead. In a pass of its own, only the gate
// then goes through the table, and x multiplies it.
namespace nngen {

// For each layer that can be split so, by its output: the noise that its table is predicted to cause.
std::map<ValueId, double> table_noise_of_gates(const Graph& graph, const Plan& plan,
                                               const Statistics& statistics);

// The plan is then out of date. Values keep their ids.
void split_gates(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                 const std::set<ValueId>& layer_outputs);

}  // namespace nngen
