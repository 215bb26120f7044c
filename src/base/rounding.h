#pragma once

#include <cmath>
#include <limits>

namespace nngen {

// As std::nearbyint, which is a library call on plain x86-64 and keeps a loop from vectorising.
template <typename Real>
inline Real nearest_whole(Real x) {
  constexpr Real has_no_fraction = 1 / std::numeric_limits<Real>::epsilon();
  const Real size = std::abs(x), lift = size < has_no_fraction ? has_no_fraction : 0;
  return std::copysign(size + lift - lift, x);
}

}  // namespace nngen
