#pragma once

#include "lower/lower.h"
#include "nngen/diagnostics.h"

namespace nngen {

struct TradeOff {
  ArrayShape array;
  int max_bram36 = 0;  // With the array, the options that give this design.
  Resources resources;
  int64_t estimated_cycles = 0;
  bool double_clock = false;
};

std::string options_of(const TradeOff& point);

// Of the designs within the board's budget, those that no other beats in speed, DSPs and RAM at once; fastest
// first.
std::vector<TradeOff> pareto_designs(const IntegerGraph& graph, const Board& board,
                                     const LoweringOptions& options, const Progress& progress = {});

}  // namespace nngen
