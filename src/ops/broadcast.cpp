#include "ops/broadcast.h"

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen {

Shape broadcast_strides(const Shape& shape) {
  Shape strides = row_major_strides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  return strides;
}

}  // namespace nngen
