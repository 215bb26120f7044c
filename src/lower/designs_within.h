#pragma once

#include "lower/lower.h"

namespace nngen {

// From the largest down.
constexpr std::array<ArrayShape, 8> usual_arrays = {
    {{2, 16, 128}, {2, 16, 64}, {2, 16, 32}, {2, 16, 16}, {2, 8, 16}, {2, 8, 8}, {2, 4, 8}, {2, 4, 4}}};

// Designs that differ in their number of banks alone, the most first.
using Family = std::vector<Hardware>;

// Every way to give `base` an array and memories within the budget, the largest array first. A larger budget
// only adds to them. Refuses a board that affords none.
std::vector<Family> designs_within(const Hardware& base, const Board& board,
                                   const std::optional<ArrayShape>& array);

// The largest array that fits, with memories that suit most models.
Hardware general_design(const Hardware& base, const Board& board, const std::optional<ArrayShape>& array);

}  // namespace nngen
