#pragma once

#include <limits>

#include "ramplan/slots.h"
#include "scheduler/tiling.h"

namespace nngen {

// Where each stream's buffer lies in the banks, if it is on chip whole.
using Residents = std::array<std::optional<Interval>, 3>;

struct TilingChoice {
  Tiling tiling;
  std::array<int, 3> slots{};  // By Stream: 0 if resident or unused, 2 if transfers overlap the array's work.
  double cycles = std::numeric_limits<double>::infinity();

  bool fits() const { return cycles < std::numeric_limits<double>::infinity(); }
};

// The quickest of the tilings whose slots fit the space.
TilingChoice choose_tiling(const std::vector<Tiling>& tilings, const Residents& residents,
                           const SlotSpace& space, const Hardware& hardware, bool overlap);

}  // namespace nngen
