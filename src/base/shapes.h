#pragma once

#include <string>

#include "base/tensor.h"

namespace nngen {

// Limits on any one tensor. They also keep all arithmetic on sizes far from overflow.
constexpr int max_tensor_rank = 12;
constexpr int64_t max_tensor_elements = int64_t{1} << 28;

std::string shape_text(const Shape& shape);  // "1x3x416x416"

// These throw InputError.
void check_size_limits(const Shape& shape);  // Lets an axis be empty.
void check_tensor_shape(const Shape& shape);

}  // namespace nngen
