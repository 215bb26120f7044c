#include "scheduler/view.h"

#include <algorithm>

namespace nngen {

int View::contiguous_axis() const {
  const auto found = std::ranges::find(strides, 1);
  return found == strides.end() ? -1 : static_cast<int>(found - strides.begin());
}

View dense_view(int buffer, const Shape& shape, int innermost) {
  View view{buffer, 0, shape, Shape(shape.size(), 0)};
  int64_t stride = 1;
  const auto place = [&](int axis) {
    if (shape[axis] > 1) view.strides[axis] = stride;
    stride *= shape[axis];
  };
  if (innermost >= 0) place(innermost);
  for (int axis = static_cast<int>(shape.size()); axis-- > 0;) {
    if (axis != innermost) place(axis);
  }
  return view;
}

std::optional<View> reshaped(const View& view, const Shape& shape) {
  View result{view.buffer, view.offset, shape, Shape(shape.size(), 0)};
  // From the last axis up, each new axis is cut from a stretch of old ones that are evenly spaced.
  size_t old_axis = view.shape.size();
  int64_t stretch = 1;
  int64_t stride = 0;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    while (stretch % shape[axis] != 0) {
      --old_axis;
      if (view.shape[old_axis] == 1) continue;
      if (stretch == 1) stride = view.strides[old_axis];
      if (view.strides[old_axis] != stretch * stride) return std::nullopt;
      stretch *= view.shape[old_axis];
    }
    result.strides[axis] = stride;
    stride *= shape[axis];
    stretch /= shape[axis];
  }
  return result;
}

View transposed(const View& view, const std::vector<int>& permutation) {
  View result = view;
  for (size_t axis = 0; axis < permutation.size(); ++axis) {
    result.shape[axis] = view.shape[permutation[axis]];
    result.strides[axis] = view.strides[permutation[axis]];
  }
  return result;
}

View sliced(const View& view, const Slice& slice) {
  View result{view.buffer, view.offset, slice.shape, view.strides};
  for (size_t axis = 0; axis < slice.shape.size(); ++axis) {
    result.offset += slice.start[axis] * view.strides[axis];
    result.strides[axis] *= slice.shape[axis] == 1 ? 0 : slice.step[axis];
  }
  return result;
}

View narrowed(const View& view, int axis, int64_t start, int64_t size) {
  Slice slice{Shape(view.shape.size(), 0), Shape(view.shape.size(), 1), view.shape};
  slice.start[axis] = start;
  slice.shape[axis] = size;
  return sliced(view, slice);
}

View expanded(View view, const Shape& shape) {
  view.shape = shape;
  return view;
}

}  // namespace nngen
