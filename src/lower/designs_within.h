#pragma once

#include "lower/lower.h"

namespace nngen {

// From the largest down.
std::vector<ArrayShape> usual_arrays(bool double_clock);

// Designs that differ in their number of banks alone, the most first.
using Family = std::vector<Hardware>;

// Every way to give `base` an array and memories within the budget, the largest array first. A larger budget
// only adds to them.
std::vector<Family> designs_within(const Hardware& base, const Board& board,
                                   const std::optional<ArrayShape>& array);

// The largest array that fits, with memories that suit most models.
Hardware general_design(const Hardware& base, const Board& board, const std::optional<ArrayShape>& array);

// At the cost of a long weight ring, if that makes room for more.
Hardware with_most_banks(Hardware hardware, const Resources& budget);

// Of the same kind of banks.
Hardware with_least_rams(Hardware hardware);

// Results are the same without these.
constexpr std::array optional_units = {&Hardware::row_operations, &Hardware::stacks, &Hardware::wide_epilogue,
                                       &Hardware::weight_offsets};

// Leaves out those that the array or the banks cannot use.
Hardware without_idle_units(Hardware hardware);

// Says what even the smallest design needs too much of.
[[noreturn]] void refuse_board(const Hardware& base, const Board& board,
                               const std::optional<ArrayShape>& array);

}  // namespace nngen
