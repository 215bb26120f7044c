#pragma once

#include <span>

#include "quantize/calibrated.h"

namespace nngen {

// What can get more bits on its own: one layer's weights, the values that share a width, or a gate's table.
struct NarrowSite {
  WidthChoice change;
  double cost = 0;   // Of that change, roughly in cycles.
  double noise = 0;  // That the change is predicted to take out of the outputs, over their signal.
};

// Best value first. Those that `widths` names are left out.
std::vector<NarrowSite> rank_narrow_sites(const CalibratedNetwork& network, const WidthChoice& widths,
                                          const std::map<ValueId, double>& gates = {});

double typical_cycles(const Plan& plan);  // Of a frame, as rough as the costs.

// What the second bytes of the tensors round the norms add, which they have at every precision.
double residual_cycles(const Plan& plan, const Hints& hints);

// The share of noise that the outputs get from rounding these weights to 8 bits.
double weight_noise(const FloatTensor& weights, const FloatTensor& sensitivity);

WidthChoice widened(WidthChoice widths, std::span<const NarrowSite> sites);

}  // namespace nngen
