#pragma once

#include "cli/commands.h"
#include "design/design.h"

namespace nngen {

// A compiled model, before any of it is written.
struct Build {
  Graph imported;
  Design design;
  BuildRecord record;
};

// Imports, quantizes and schedules, with progress and warnings on the console.
Build build_model(const BuildArguments& arguments);

// Throws CheckError if an output is below --min-sqnr.
void check_accuracy_goal(const Build& build, const BuildArguments& arguments);

}  // namespace nngen
