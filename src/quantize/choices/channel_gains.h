#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/layers/precision.h"

namespace nngen {

// A convolution's weights, seen as kernels: one for each filter and input channel of its group.
struct ChannelReader {
  const FloatTensor& weights;
  int64_t groups = 1;

  int64_t filters() const { return weights.shape[0]; }
  int64_t depth() const { return weights.shape[1]; }
  int64_t taps() const { return weights.shape[2] * weights.shape[3]; }
  int64_t channel_of(int64_t kernel) const {
    return kernel / depth() / (filters() / groups) * depth() + kernel % depth();
  }
};

struct ChannelGains {
  std::vector<double> gains;
  double benefit = 1;  // The predicted noise power in the readers' results, before over after.
};

// A gain spreads a channel over more codes and its weights over fewer. This balances the two noises.
ChannelGains choose_channel_gains(const std::vector<ChannelStatistics>& channels,
                                  const std::vector<ChannelReader>& readers, Precision precision);

}  // namespace nngen
