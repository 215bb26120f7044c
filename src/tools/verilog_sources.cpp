#include "tools/verilog_sources.h"

#include "base/error.h"
#include "io/files.h"

namespace nngen {

VerilogSources read_verilog_sources(const std::filesystem::path& folder) {
  VerilogSources sources;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".v") && !name.starts_with('.')) sources[name] = read_file(entry.path());
  }
  if (sources.empty()) refuse("'{}' holds no Verilog files; build the design again", folder.string());
  return sources;
}

std::vector<std::string> stage_verilog_sources(const VerilogSources& sources,
                                               const std::filesystem::path& work) {
  std::vector<std::string> paths;
  for (const auto& [name, text] : sources) {
    paths.push_back("hdl/" + name);
    write_file(work / paths.back(), text);
  }
  return paths;
}

}  // namespace nngen
