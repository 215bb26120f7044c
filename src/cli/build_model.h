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

// A sketch has the layers, cycles and resources of a build on synthetic data, but runs no frame.
enum class Effort { sketch, full };

// Imports, quantizes and schedules, with progress and warnings on the console.
Build build_model(const BuildArguments& arguments, Effort effort = Effort::full);

// Throws CheckError if an output is below --min-sqnr.
void check_accuracy_goal(const Build& build, const BuildArguments& arguments);

}  // namespace nngen
