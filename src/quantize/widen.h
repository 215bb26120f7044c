#pragma once

#include "quantize/calibrated.h"
#include "quantize/measuring/accuracy.h"

namespace nngen {

// For a model that may take 16 bits: calibrates, and splits gates (equalise.h) where 16 bits alone fall
// short.
CalibratedNetwork calibrate_for_wide_operands(const Graph& graph, const FrameSource& calibration,
                                              QuantizeOptions options, const Yardstick& yardstick,
                                              double min_sqnr_db);

// Adds to `widths` the cheapest 16-bit weights and values that it finds to bring every output to
// `min_sqnr_db`. If none do, the result is the best that it tried.
WidthChoice widen_until(const CalibratedNetwork& network, const WidthChoice& widths,
                        const Yardstick& yardstick, double min_sqnr_db, const Progress& progress);

}  // namespace nngen
