#pragma once

#include "api/build_target.h"
#include "design/design.h"

namespace nngen {

// The designs that the same integer graph gets when one option changes.
struct OtherDesigns {
  std::optional<DoubledDesign> doubled;
  std::vector<SpeedOption> tried;
};

OtherDesigns size_other_designs(const IntegerGraph& graph, const Options& options);

// Those that gain most over the design, the best first.
std::vector<SpeedOption> best_speed_options(std::vector<SpeedOption> tried, const CompiledDesign& design,
                                            const BuildRecord& record);

}  // namespace nngen
