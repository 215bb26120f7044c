#pragma once

#include "lower/lower.h"

namespace nngen {

// From the largest down.
std::vector<ArrayShape> usual_arrays(bool double_clock);

// Designs that differ in their number of banks alone, the most first.
using Family = std::vector<Hardware>;

// Every way to give `base` an array and memories within the budget, the largest array first. A larger budget
// only adds to them. Refuses a board that affords none.
std::vector<Family> designs_within(const Hardware& base, const Board& board,
                                   const std::optional<ArrayShape>& array);

// The largest array that fits, with memories that suit most models.
Hardware general_design(const Hardware& base, const Board& board, const std::optional<ArrayShape>& array);

}  // namespace nngen
