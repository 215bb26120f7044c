#pragma once

#include "graph/format.h"
#include "quantize/calibration/calibrate.h"

namespace nngen {

struct Formats {
  std::vector<Format> values;                   // By the plan's ValueId.
  std::vector<std::vector<Part>> output_parts;  // For each output.
};

// Gives each value a scale and a zero point. At 16 bits the zero point is 0, because the epilogue saturates
// to 16 bits before it adds one.
Formats choose_formats(const Plan& plan, const Statistics& statistics, const std::vector<int>& widths);

}  // namespace nngen
