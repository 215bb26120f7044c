#include "base/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace nngen {

std::string shape_text(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

void check_size_limits(const Shape& shape) {
  if (shape.size() > max_tensor_rank) {
    refuse("a tensor has {} axes; the limit is {}", shape.size(), max_tensor_rank);
  }
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0) refuse("the shape {} has a negative size", shape_text(shape));
    if (size > max_tensor_elements / count) {
      refuse("the shape {} is past the limit of {} elements a tensor", shape_text(shape),
             max_tensor_elements);
    }
    count *= std::max<int64_t>(size, 1);
  }
}

void check_tensor_shape(const Shape& shape) {
  check_size_limits(shape);
  if (element_count(shape) == 0) refuse("the shape {} holds no elements", shape_text(shape));
}

}  // namespace nngen
