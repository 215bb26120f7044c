#pragma once

#include "quantize/calibration/calibrate.h"

namespace nngen {

// A Concat gives all its inputs one format. In an 8-bit network, this puts a rescaling layer before an input
// whose other readers would lose much by that, or whose 8 bits would narrow a result.
void rescale_concat_inputs(Plan& plan, Statistics& statistics, bool trusts_ranges);

}  // namespace nngen
