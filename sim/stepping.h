#pragma once

#include <filesystem>

#include "base/progress.h"
#include "design/comparison.h"
#include "design/design.h"

namespace nngen {

struct WrongLayer {
  int layer = 0;
  Mismatch element;  // Its `output` is the tensor's name.
};

// Runs the design's own commands a layer at a time, which works because the RAMs keep their contents between
// frames, and compares each result with the integer reference. Nothing is found if the fault needs layers to
// overlap.
std::optional<WrongLayer> first_wrong_layer(const std::filesystem::path& verilog_folder, const Design& design,
                                            const CodeFrame& frame, const Progress& progress = {});

}  // namespace nngen
