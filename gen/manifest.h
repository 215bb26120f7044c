#pragma once

#include "design/design.h"

namespace nngen {

// All that a host needs to run the design without this tool, and the list of the design's other `files`.
std::string manifest_json(const CompiledDesign& design, const DesignFiles& files);

}  // namespace nngen
