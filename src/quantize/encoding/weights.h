#pragma once

#include <vector>

#include "quantize/calibration/calibrate.h"
#include "quantize/encoding/fixed_point.h"
#include "quantize/encoding/given_weights.h"

namespace nngen {

// What the sum of raw codes in one channel means: real = unit (sum - zero_sum) + offset.
struct SumMeaning {
  double unit = 1;
  int64_t zero_sum = 0;
  double offset = 0;
};

struct QuantizedWeights {
  CodeTensor codes;
  std::vector<SumMeaning> sums;  // For each output channel.
  int64_t inexact = 0;           // Of given weights, those that are not the model's.
};

struct ConvInput {
  Shape shape;
  Format format;
  const std::vector<ChannelStatistics>& channels;
  bool is_made_up = false;  // Nothing is then worth more than plain rounding.
};

// For each tap of the kernel, the share of output pixels at which it lies inside the input.
std::vector<double> tap_shares(const Window& window, const Shape& input);

// Symmetric for each output channel, with legal bytes and no total that can overflow. The offsets hold the
// bias, less the mean error that the rounded weights cause. The scales leave room in the bias
// for the offsets of `after`. A filter with a given step keeps its weights if those limits allow.
QuantizedWeights quantize_weights(const FusedLayer& conv, const ConvInput& input, int bits,
                                  const ChannelAffine& after = {}, const GivenWeights& given = {});

}  // namespace nngen
