#pragma once

#include "design/comparison.h"
#include "design/design.h"
#include "lower/sweep.h"
#include "sim/simulate.h"
#include "sim/stepping.h"
#include "tools/yosys.h"

// The texts of report.json, sim.json and synth.json.
namespace nngen {

std::string report_json(const Design& design, const BuildRecord& record);
std::string sweep_json(const Design& design, const std::vector<SweepPoint>& points);
std::string simulation_json(const Design& design, const Simulation& simulation, const Comparison& comparison,
                            const std::optional<WrongLayer>& wrong);
std::string synthesis_json(const Design& design, const Synthesis& synthesis);

}  // namespace nngen
