#pragma once

#include "design/comparison.h"
#include "design/design.h"
#include "lower/sweep.h"
#include "sim/simulate.h"
#include "tools/yosys.h"

// What the commands print.
namespace nngen {

// Resources against the board, speed and accuracy.
std::string build_verdict(const Design& design, const BuildRecord& record);
// The schedule, the RAMs, the register map and the memory map.
std::string build_tables(const Design& design);
std::string sweep_table(const Design& design, const std::vector<SweepPoint>& points);

std::string simulation_summary(const Design& design, const Simulation& simulation,
                               const Comparison& comparison);
std::string synthesis_summary(const Design& design, const Synthesis& synthesis);

Resources resources_of(const Synthesis& synthesis);
// Each resource that is over its limit, as in "400 DSP of 360"; empty if none is.
std::string excess(const Resources& used, const Resources& limit);

}  // namespace nngen
