#include "ops/broadcast.h"

#include "base/error.h"
#include "ops/shape_rules.h"

namespace nngen {

Shape broadcast_shape(const Shape& a, const Shape& b) {
  if (a.size() != b.size()) refuse("the shapes {} and {} differ in rank", shape_text(a), shape_text(b));
  Shape result = a;
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1) {
      result[axis] = b[axis];
    } else if (b[axis] != 1 && b[axis] != a[axis]) {
      refuse("the shapes {} and {} do not broadcast", shape_text(a), shape_text(b));
    }
  }
  check_size_limits(result);
  return result;
}

Shape broadcast_strides(const Shape& shape) {
  Shape strides = row_major_strides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  return strides;
}

}  // namespace nngen
