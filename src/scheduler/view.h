#pragma once

#include <optional>

#include "graph/operators.h"

namespace nngen {

// Where a tensor's elements lie in a buffer. Offset and strides count elements.
struct View {
  int buffer = -1;
  int64_t offset = 0;
  Shape shape;
  Shape strides;  // Zero on an axis of size 1, so that equal views compare equal.

  bool is_contiguous_along(int axis) const { return shape[axis] == 1 || strides[axis] == 1; }
  int contiguous_axis() const;  // -1 if there is none.
  bool operator==(const View&) const = default;
};

// Fills a buffer, with `innermost` as the fastest axis and the others in their own order.
View dense_view(int buffer, const Shape& shape, int innermost);

// Empty if the new shape merges axes that are not adjacent in memory.
std::optional<View> reshaped(const View& view, const Shape& shape);
View transposed(const View& view, const std::vector<int>& permutation);
View sliced(const View& view, const Slice& slice);
View narrowed(const View& view, int axis, int64_t start, int64_t size);
View expanded(View view, const Shape& shape);

}  // namespace nngen
