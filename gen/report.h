#pragma once

#include "design/comparison.h"
#include "design/design.h"
#include "sim/simulate.h"
#include "tools/yosys.h"

// The texts of report.json, sim.json and synth.json.
namespace nngen {

std::string report_json(const Design& design, const BuildRecord& record);
std::string simulation_json(const Design& design, const Simulation& simulation, const Comparison& comparison);
std::string synthesis_json(const Design& design, const Synthesis& synthesis);

}  // namespace nngen
