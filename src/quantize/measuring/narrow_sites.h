#pragma once

#include "quantize/calibrated.h"
#include "quantize/measuring/accuracy.h"

namespace nngen {

// What can go from 8 to 16 bits on its own: one layer's weights, or the values that share a width.
struct NarrowSite {
  const FusedLayer* weights_of = nullptr;
  std::vector<ValueId> values;
  double cost = 0;            // Of widening it, roughly in cycles.
  std::vector<double> noise;  // That it alone causes in each output, over that output's signal.
};

// Measures each site in the float graph. Those that `widths` names are left out.
std::vector<NarrowSite> measure_narrow_sites(const CalibratedNetwork& network, const WidthChoice& widths,
                                             const Yardstick& yardstick, const Progress& progress);

}  // namespace nngen
