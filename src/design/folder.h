#pragma once

#include <filesystem>
#include <set>

#include "design/design.h"

// Reading a design folder. A missing or damaged file is refused by name.
namespace nngen {

CompiledDesign load_design(const std::filesystem::path& folder);

// For examining parameters.bin as it is: `fault` is the refusal that its checksum deserves, or empty.
struct ExaminedDesign {
  CompiledDesign design;
  std::string fault;
};
ExaminedDesign examine_design(const std::filesystem::path& folder);

// The model as it was imported, for the design that was loaded from the same folder.
Graph load_float_graph(const std::filesystem::path& folder, const CompiledDesign& design);

// Likewise its record. Completes the design's board.
BuildRecord load_origin(const std::filesystem::path& folder, CompiledDesign& design);

// The paths of files that the tool wrote, each with the checksums that it is known to have given them.
using WrittenFiles = std::map<std::string, std::set<std::string>>;

// As the folder's manifest has them; none if there is no such manifest.
WrittenFiles listed_files(const std::filesystem::path& folder);

}  // namespace nngen
