#pragma once

#include "base/progress.h"
#include "lower/compile.h"

namespace nngen {

struct SweepPoint {
  ArrayShape array;
  int max_bram36 = 0;  // With the array, the options that give this design.
  Resources resources;
  int64_t estimated_cycles = 0;
};

std::string sweep_options(const SweepPoint& point);

// Of the designs within the board's budget, those that no other beats in speed, DSPs and RAM at once; fastest
// first.
std::vector<SweepPoint> pareto_designs(const IntegerGraph& graph, const Board& board,
                                       const CompileOptions& options, const Progress& progress = {});

}  // namespace nngen
