#pragma once

#include <cstdint>

#include "graph/format.h"

namespace nngen {

// The largest size that `offset / unit` takes in a bias; the other half of the bias is left to zero points.
constexpr double offset_budget = static_cast<double>(int64_t{1} << (bias_bits - 2));

// Encodes unit (sum - zero_sum) + offset.
ChannelScale encode_channel(double unit, int64_t zero_sum, double offset);

}  // namespace nngen
