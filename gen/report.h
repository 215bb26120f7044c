#pragma once

#include "design/comparison.h"
#include "design/design.h"
#include "design/measurements.h"
#include "lower/trade_offs.h"
#include "tools/yosys.h"

// The texts of report.json, sim.json and synth.json.
namespace nngen {

std::string report_json(const CompiledDesign& design, const BuildRecord& record);
std::string trade_offs_json(const CompiledDesign& design, const std::vector<TradeOff>& points);
std::string simulation_json(const CompiledDesign& design, const SimulatedFrames& simulation,
                            const Comparison& comparison, const std::optional<WrongKernel>& wrong);
std::string synthesis_json(const CompiledDesign& design, const Synthesis& synthesis);

}  // namespace nngen
