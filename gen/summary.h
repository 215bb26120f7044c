#pragma once

#include "design/comparison.h"
#include "design/design.h"
#include "design/measurements.h"
#include "lower/trade_offs.h"
#include "tools/yosys.h"

// What the commands print.
namespace nngen {

// Resources against the board, speed and accuracy.
std::string build_verdict(const CompiledDesign& design, const BuildRecord& record);
// The schedule, the RAMs, the register map and the memory map.
std::string build_tables(const CompiledDesign& design);
std::string trade_offs_table(const CompiledDesign& design, const std::vector<TradeOff>& points);

std::string simulation_summary(const CompiledDesign& design, const SimulatedFrames& simulation,
                               const Comparison& comparison);
std::string synthesis_summary(const CompiledDesign& design, const Synthesis& synthesis);

Resources resources_of(const Synthesis& synthesis);
// Each resource that is over its limit, as in "400 DSP of 360"; empty if none is.
std::string excess(const Resources& used, const Resources& limit);

}  // namespace nngen
