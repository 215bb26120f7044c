#include "ops/pool.h"

#include "base/error.h"

namespace nngen {

FloatTensor evaluate(const MaxPool& op, const FloatTensor& x) {
  return max_pool(op.window, x, op.pads_with_zero ? 0 : -std::numeric_limits<float>::infinity());
}

}  // namespace nngen
