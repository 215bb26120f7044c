#pragma once

#include <filesystem>

#include "design/design.h"

namespace nngen {

// Puts a design's files into a folder, and removes those of an earlier design there that are now stale.
// All are written aside before any is renamed in. Refuses to replace a file that the tool did not write.
void install_design(const std::filesystem::path& folder, const DesignFiles& files);

}  // namespace nngen
