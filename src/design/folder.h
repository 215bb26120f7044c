#pragma once

#include <filesystem>

#include "design/design.h"

// Reading a design folder. A missing or damaged file is refused by name.
namespace nngen {

Design load_design(const std::filesystem::path& folder);

// The model as it was imported, for the design that was loaded from the same folder.
Graph load_float_graph(const std::filesystem::path& folder, const Design& design);

// The paths that the folder's manifest says the tool wrote; nothing if there is no such manifest.
std::optional<std::vector<std::string>> listed_files(const std::filesystem::path& folder);

}  // namespace nngen
