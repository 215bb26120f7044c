#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace nngen {

// An interval of real values, empty until it includes something.
struct Range {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  double low = infinity, high = -infinity;

  static constexpr Range everything() { return {-infinity, infinity}; }

  Range with(double value) const { return {std::min(low, value), std::max(high, value)}; }
  Range with(const Range& other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Range times(double factor) const { return {factor * low, factor * high}; }  // Of a factor above zero.
  double width() const { return high - low; }
  double magnitude() const { return std::max({0.0, -low, high}); }
  double clamp(double value) const { return std::clamp(value, low, high); }
  bool operator==(const Range&) const = default;
};

}  // namespace nngen
