#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "verilog_facts.h"

// The arithmetic that turns a sum of products into an output code. The hardware does the same, bit for bit.
namespace nngen {

constexpr int total_bits = 45;  // A sum with its bias, signed; the quantizer proves that none overflows.
constexpr int bias_bits =
    NNGEN_BIAS_BITS - 1;  // Signed; the hardware has one more, for the offset of low bytes.
constexpr int multiplier_bits = NNGEN_MULTIPLIER_BITS;  // Signed.
constexpr int max_channel_shift = 63;
constexpr int operand_multiplier_bits = 25;  // Signed.
constexpr int mix_fraction_bits = 15;
constexpr int max_output_shift = 31;

// The one rounding rule: to nearest, with ties towards plus infinity.
template <typename Integer>
constexpr Integer rounding_shift(Integer value, int shift) {
  return (((value * 2) >> shift) + 1) >> 1;
}

struct ChannelScale {
  int64_t bias = 0;
  int32_t multiplier = 1;
  int shift = 0;

  int32_t apply(int64_t sum) const {
    static_assert(total_bits + multiplier_bits < 64, "twice a product fits");
    const int64_t scaled = rounding_shift((sum + bias) * multiplier, shift);
    return static_cast<int32_t>(std::clamp<int64_t>(scaled, INT16_MIN, INT16_MAX));
  }
  bool operator==(const ChannelScale&) const = default;
};

// A piecewise linear function from 16 bits to 16 bits.
struct Table {
  static constexpr int size = NNGEN_TABLE_SEGMENTS;
  struct Segment {
    int32_t base = 0;  // base and base + slope both fit 16 signed bits.
    int32_t slope = 0;
    bool operator==(const Segment&) const = default;
  };
  struct Position {
    int segment, fraction;  // The fraction is in 256ths of the segment.
  };

  enum class Spacing {
    uniform,      // Segment i starts at 256 (i - 128).
    logarithmic,  // Segment 16 (e + 1) + m starts at 2^e (1 + m / 16); segment 0 holds everything below 1.
    mirrored,     // Likewise with 8 to an octave; a negative x reads the upper half, as -1 - x.
  };

  Spacing spacing = Spacing::uniform;
  std::vector<Segment> segments = std::vector<Segment>(size);

  Position locate(int32_t x) const {
    if (spacing == Spacing::uniform) return {(x >> 8) + 128, x & 255};
    const int32_t magnitude = x >= 0 ? x : spacing == Spacing::mirrored ? ~x : 0;
    const int width = static_cast<int>(std::bit_width(static_cast<uint32_t>(magnitude)));
    const int32_t normal = magnitude << (15 - width);
    if (spacing == Spacing::logarithmic) return {width * 16 + ((normal >> 10) & 15), (normal >> 2) & 255};
    return {(x < 0 ? 128 : 0) + width * 8 + ((normal >> 11) & 7), (normal >> 3) & 255};
  }
  int32_t apply(int32_t x) const {
    const auto [segment, fraction] = locate(x);
    return segments[segment].base + rounding_shift(segments[segment].slope * fraction, 8);
  }
  bool operator==(const Table&) const = default;
};

// How a second tensor joins in.
enum class Mix { none, add, multiply };

struct Epilogue {
  std::vector<ChannelScale> channels;  // One for all elements, or one for each index of channel_axis.
  int channel_axis = 1;
  std::optional<Table> table;
  Mix mix = Mix::none;
  int32_t operand_zero_point = 0;
  int32_t operand_multiplier = 0;  // For Mix::add.
  int output_shift = mix_fraction_bits;
  int32_t output_zero_point = 0;
  int32_t low = INT8_MIN, high = INT8_MAX;  // Saturation, and any Relu or Clip that ends the layer.
  bool table_last = false;  // The table reads what the rest gives, and its values are the output's codes.

  [[gnu::always_inline, gnu::flatten]] int16_t apply(int64_t sum, const ChannelScale& channel,
                                                     int32_t operand) const {
    const int32_t scaled = channel.apply(sum);
    const int64_t activated = table && !table_last ? table->apply(scaled) : scaled;
    const int64_t other = operand - operand_zero_point;
    int64_t mixed = activated * (mix == Mix::multiply ? other : int64_t{1} << mix_fraction_bits);
    if (mix == Mix::add) mixed += other * operand_multiplier;
    const auto code = static_cast<int16_t>(
        std::clamp<int64_t>(rounding_shift(mixed, output_shift) + output_zero_point, low, high));
    return table && table_last ? static_cast<int16_t>(table->apply(code)) : code;
  }
};

}  // namespace nngen
