#include "ops/pool.h"

#include "base/error.h"

namespace nngen {

Shape shape_rule(const MaxPool& op, const std::vector<Shape>& operands) {
  check_operand_count(operands, 1);
  const Window& window = op.window;
  Shape result = windowed_shape(window, operands[0]);
  if (op.pads_with_zero) return result;
  for (int axis : {0, 1}) {
    const int64_t last_start = (result[2 + axis] - 1) * window.stride[axis] - window.pad_begin[axis];
    if (window.pad_begin[axis] >= window.span(axis) || last_start >= operands[0][2 + axis]) {
      refuse("a pool's window lies wholly in the padding, where it has no maximum");
    }
  }
  return result;
}

FloatTensor evaluate(const MaxPool& op, const FloatTensor& x) {
  return max_pool(op.window, x, op.pads_with_zero ? 0 : -std::numeric_limits<float>::infinity());
}

}  // namespace nngen
