#pragma once

#include "quantize/formats.h"

namespace nngen {

// Writes the plan in integers. The result holds only the values that its layers and ports use.
IntegerGraph encode_graph(const Plan& plan, const Formats& formats, const Statistics& statistics,
                          int weight_bits);

}  // namespace nngen
