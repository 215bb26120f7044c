#pragma once

#include <filesystem>

#include "design/design.h"
#include "design/measurements.h"
#include "nngen/diagnostics.h"

namespace nngen {

// Runs the design's own commands a kernel at a time, which works because the RAMs keep their contents between
// frames, and compares each result with the integer reference. Nothing is found if the fault needs kernels to
// overlap.
std::optional<WrongKernel> first_wrong_kernel(const std::filesystem::path& verilog_folder,
                                              const CompiledDesign& design, const CodeFrame& frame,
                                              const Progress& progress = {});

}  // namespace nngen
