#pragma once

#include "design/design.h"
#include "nngen/compile.h"

namespace nngen {

struct Build {
  Graph imported;
  CompiledDesign design;
  BuildRecord record;
};

// A sketch runs no frame: its layers are those of synthetic calibration, and its scales are arbitrary.
enum class Effort { sketch, full };

// The whole compiler: imports, simplifies, quantizes, schedules and lowers.
Build build_model(const Model& model, const Options& options, Effort effort, const Diagnostics& diagnostics);

}  // namespace nngen
