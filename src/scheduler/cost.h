#pragma once

#include <limits>
#include <map>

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

// A kernel's tilings, ranked once for all the spaces that they are tried in.
class TilingMenu {
 public:
  TilingMenu(std::vector<Tiling> tilings, bool overlap) : tilings_(std::move(tilings)), overlap_(overlap) {}

  const std::vector<Tiling>& tilings() const { return tilings_; }

  // The quickest of the tilings whose slots fit the space.
  TilingChoice choose(const Residents& residents, const SlotSpace& space, const Hardware& hardware);

  // No choice with these streams resident is quicker.
  double least_cycles(std::array<bool, 3> resident);

 private:
  struct Entry {
    double cycles;  // If each slot has banks of its own.
    int order;      // Settles ties.
    int tiling;
    std::array<int, 3> slots;
    int64_t bytes;
  };
  const std::vector<Entry>& ranking(std::array<bool, 3> resident);

  std::vector<Tiling> tilings_;
  bool overlap_;
  std::map<std::array<bool, 3>, std::vector<Entry>> rankings_;
};

}  // namespace nngen
