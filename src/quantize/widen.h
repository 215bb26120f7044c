#pragma once

#include "quantize/calibrated.h"
#include "quantize/measuring/accuracy.h"

namespace nngen {

// Adds to `widths` the cheapest 16-bit weights and values that it finds to bring every output to
// `min_sqnr_db`. If none do, the result is the best that it tried.
WidthChoice widen_until(const CalibratedNetwork& network, const WidthChoice& widths,
                        const Yardstick& yardstick, double min_sqnr_db, const Progress& progress);

}  // namespace nngen
