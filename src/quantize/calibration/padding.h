#pragma once

#include <optional>

#include "quantize/layers/hints.h"

namespace nngen {

// Tokens that a mask hides from all others are padding. Nobody reads their results, and trained networks can
// be chaotic there, so they must not steer the choice of gains, widths and biases.
class PaddedTokens {
 public:
  explicit PaddedTokens(const Hints& hints) : mask_(hints.key_mask) {}

  // Takes a frame's values as they come.
  void observe(ValueId value, const FloatTensor& tensor);

  // 1 for each real token and 0 for padding, to broadcast over a tensor of rows. Nothing if it has no
  // padding.
  std::optional<FloatTensor> real_tokens(const Shape& shape) const;

 private:
  std::optional<KeyMask> mask_;
  FloatTensor seen_;  // (matrices, 1, tokens)
};

}  // namespace nngen
