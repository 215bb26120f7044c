#pragma once

#include <vector>

#include "base/tensor.h"

namespace nngen {

// The integers that a quantized model's weights were, found again after the rewrites that moved and scaled
// them.
struct GivenWeights {
  // For each filter, the real size of one step; 0 if its weights are not multiples of one. It is negative
  // where that turns a weight of 128 into -128.
  std::vector<double> steps;
  int bits = 8;  // 16 if a filter leaves -128..127, or has more than `most_lowest` weights of -128.
  bool keeps_steps = false;  // Finer ones would spoil the form that the weights have.
};

GivenWeights find_given_weights(const FloatTensor& weights, int most_lowest);

}  // namespace nngen
