#pragma once

#include <cstdint>

#include "tools/netlist.h"

namespace nngen {

struct FastClockCheck {
  int64_t endpoints = 0;  // Pins at which a path ends that starts or ends on the fast clock.
  int levels = 0;         // The most LUTs on such a path.
  std::map<std::string, int64_t> crossings;  // Pairs of a source and an endpoint, for each listed crossing.
  std::vector<std::string> violations;       // The first few.
};

// Such a path has half a slow cycle. So it may have one LUT and no carry chain, and may cross between the
// clocks only where the array means it to.
FastClockCheck check_fast_clock(const Netlist& netlist, Net fast_clock);

}  // namespace nngen
