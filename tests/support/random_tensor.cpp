#include "tests/support/random_tensor.h"

namespace nngen::testing {

FloatTensor random_tensor(const Shape& shape, std::mt19937& random, float low, float high) {
  FloatTensor tensor{shape, std::vector<float>(element_count(shape))};
  std::uniform_real_distribution<float> uniform(low, high);
  for (float& value : tensor.data) value = uniform(random);
  return tensor;
}

}  // namespace nngen::testing
