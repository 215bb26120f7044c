#include "quantize/encoding/fixed_point.h"

#include <cmath>

#include "base/error.h"
#include "base/integers.h"

namespace nngen {

ChannelScale encode_channel(double unit, int64_t zero_sum, double offset) {
  // Where the offset dwarfs all that the sum can add, a larger unit changes nothing and lets the bias fit.
  unit = std::copysign(std::max(std::abs(unit), std::abs(offset) / offset_budget), unit);
  if (unit == 0) return {0, 0, 0};
  ChannelScale channel;
  channel.shift = std::clamp(multiplier_bits - 2 - std::ilogb(unit), 0, max_channel_shift);
  constexpr double largest = (1 << (multiplier_bits - 1)) - 1;
  channel.multiplier =
      static_cast<int32_t>(std::clamp(std::round(std::ldexp(unit, channel.shift)), -largest, largest));
  channel.bias = static_cast<int64_t>(round_half_up(offset / unit)) - zero_sum;
  ensure(fits_signed(channel.bias, bias_bits), "a bias fits its field");
  return channel;
}

}  // namespace nngen
