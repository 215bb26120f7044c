#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace nngen {

using VerilogSources = std::map<std::string, std::string>;  // File name to text.

// The .v files of a folder. Refuses a folder without any.
VerilogSources read_verilog_sources(const std::filesystem::path& folder);

// Copies the sources into a tool's working folder, and returns their paths relative to it.
// The tool then never meets the user's own path, whatever characters that has.
std::vector<std::string> stage_verilog_sources(const VerilogSources& sources,
                                               const std::filesystem::path& work);

}  // namespace nngen
