#pragma once

#include "design/design.h"

namespace nngen {

// The C files of driver/: the library, the model's header and an example program.
DesignFiles c_driver_files(const CompiledDesign& design, const BuildRecord& record);

}  // namespace nngen
