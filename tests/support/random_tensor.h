#pragma once

#include <random>

#include "base/tensor.h"

namespace nngen::testing {

FloatTensor random_tensor(const Shape& shape, std::mt19937& random, float low = -1, float high = 1);

}  // namespace nngen::testing
