#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/process.h"

namespace nngen {

struct SlowestPath {
  double nanoseconds = 0;
  std::vector<std::string> steps;  // From the clock on: the time of arrival, and the cell or register.
};

// Adds up cell delays with Yosys's `sta`, on the Verilog in `work`/hdl. Yosys has delays for the 7 series
// alone, so the design is mapped to that, whatever its part. Wires are left out.
SlowestPath slowest_path(const std::filesystem::path& work, const std::string& top,
                         const ProgramWatchers& watchers);

}  // namespace nngen
