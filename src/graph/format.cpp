#include "graph/format.h"

#include <cmath>

namespace nngen {

double round_half_up(double value) { return std::floor(value + 0.5); }

int16_t Format::code(double value) const {
  const double unsaturated = round_half_up(value / quantization.scale) + quantization.zero_point;
  return static_cast<int16_t>(std::clamp<double>(unsaturated, lowest(), highest()));
}

CodeTensor quantize_tensor(const FloatTensor& tensor, const Format& format) {
  CodeTensor codes{tensor.shape, std::vector<int16_t>(tensor.data.size())};
  std::ranges::transform(tensor.data, codes.data.begin(), [&](float value) { return format.code(value); });
  return codes;
}

}  // namespace nngen
