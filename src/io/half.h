#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace nngen {

// An IEEE 754 binary16 number, as files store it.
struct Half {
  uint16_t bits;

  explicit operator float() const {
    const int exponent = (bits >> 10) & 31, fraction = bits & 1023;
    float size =
        std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 ? -size : size;
  }

  static Half nearest(float value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const float size = std::abs(value);
    if (!(size < 65520)) return {static_cast<uint16_t>(sign | (std::isnan(value) ? 0x7E00 : 0x7C00))};
    const int exponent = std::max(std::ilogb(size), -14);
    const int steps = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    return {static_cast<uint16_t>(sign | (((exponent + 14) << 10) + steps))};
  }
};

}  // namespace nngen
