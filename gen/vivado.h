#pragma once

#include "design/design.h"

namespace nngen {

// vivado/build.tcl and, for a Zynq, the device-tree overlay that describes the same system to Linux.
DesignFiles vivado_files(const CompiledDesign& design);

}  // namespace nngen
