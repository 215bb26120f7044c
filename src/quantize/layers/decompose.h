#pragma once

#include "quantize/layers/hints.h"

namespace nngen {

// Rewrites division, Min, Max and rounded fractions into what an epilogue can do, and copies the values whose
// codes are not free to suit their reader. Softmax and norms are spelt out already. Values keep their ids.
Decomposition decompose(const Decomposition& spelt);

}  // namespace nngen
