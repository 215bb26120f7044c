#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/rounding.h"
#include "graph/operators.h"

namespace nngen {

// The real values that a quantized model allows a tensor: scale (code - zero_point), for signed codes.
struct Grid {
  float scale = 1;
  int32_t zero_point = 0;
  int bits = 8;

  int32_t highest_code() const { return (1 << (bits - 1)) - 1; }
  float low() const { return scale * static_cast<float>(-highest_code() - 1 - zero_point); }
  float high() const { return scale * static_cast<float>(highest_code() - zero_point); }

  // Ties go to even, as in ONNX. The hardware's go up.
  template <typename Real>
  Real nearest(Real x) const {
    return scale * std::clamp<Real>(nearest_whole(x / scale), -highest_code() - 1 - zero_point,
                                    highest_code() - zero_point);
  }

  Unary rounding() const {
    return {bits == 8 ? Unary::Kind::round8 : Unary::Kind::round16, scale, static_cast<float>(zero_point)};
  }
  bool operator==(const Grid&) const = default;
};

inline std::optional<Grid> grid_of(const Unary& op) {
  if (op.kind != Unary::Kind::round8 && op.kind != Unary::Kind::round16) return std::nullopt;
  return Grid{op.alpha, static_cast<int32_t>(op.beta), op.kind == Unary::Kind::round8 ? 8 : 16};
}

template <typename... Alternatives>
std::optional<Grid> grid_of(const std::variant<Alternatives...>& op) {
  const auto* unary = std::get_if<Unary>(&op);
  return unary ? grid_of(*unary) : std::nullopt;
}

}  // namespace nngen
