#pragma once

#include "import/builder.h"

namespace nngen {

// One term of every output's weighted sum.
struct FilterTap {
  Shape indices;
  std::vector<float> weights;
};

// Resamples an axis of a tensor of rank 4 as products with blocks of a banded matrix. The result has that
// axis innermost, and each of its elements is written once.
Operand interpolate_on_array(GraphBuilder& builder, const Operand& x, int axis,
                             const std::vector<FilterTap>& taps);

}  // namespace nngen
