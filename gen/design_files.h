#pragma once

#include "design/design.h"

namespace nngen {

// Every file of a design folder. `imported` is the model before any rewrite, which `run --float` runs.
DesignFiles design_files(const CompiledDesign& design, const Graph& imported, const BuildRecord& record);

}  // namespace nngen
