#pragma once

#include "quantize/calibration/statistics.h"
#include "quantize/gains/routes.h"

namespace nngen {

// Rewrites the graph so that each channel has its route's gain and the outputs stay the same, and rewrites
// the statistics to match. The plan is then out of date. Values keep their ids.
void amplify_routes(Decomposition& decomposition, Statistics& statistics, const Routes& routes,
                    std::vector<double> gains);

}  // namespace nngen
