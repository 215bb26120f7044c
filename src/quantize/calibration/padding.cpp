#include "quantize/calibration/padding.h"

#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace nngen {

void PaddedTokens::observe(ValueId value, const FloatTensor& tensor) {
  if (!mask_ || value != mask_->term) return;
  seen_ = evaluate(Unary{Unary::Kind::step, mask_->hiding_level, 0},
                   evaluate(Reduce{Reduce::Kind::max, {1}}, tensor));
}

std::optional<FloatTensor> PaddedTokens::real_tokens(const Shape& shape) const {
  if (seen_.data.empty() || shape.size() != 4 || shape[0] != 1 || shape[3] != 1) return std::nullopt;
  const int64_t tokens = seen_.shape[2], batch = shape[2] / tokens;
  if (shape[2] % tokens != 0) return std::nullopt;
  FloatTensor real{{1, 1, shape[2], 1}};
  for (int64_t member = 0; member < batch; ++member) {
    const auto first = seen_.data.begin() + member * seen_.shape[0] / batch * tokens;
    real.data.insert(real.data.end(), first, first + tokens);
  }
  const auto [low, high] = std::ranges::minmax(real.data);
  return low < high ? std::optional(real) : std::nullopt;
}

}  // namespace nngen
