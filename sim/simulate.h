#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "design/measurements.h"
#include "hardware/hardware.h"
#include "lower/program.h"
#include "nngen/diagnostics.h"

namespace nngen {

struct TestbenchOptions {
  std::optional<uint32_t> stall_seed;  // Random stalls on all five channels.
  std::filesystem::path trace;         // A waveform file, if not empty.
  Progress progress;
};

// Runs frames through the Verilog files of a folder, driven through the ports by the C driver.
// Throws CheckError for a broken AXI rule, a stray access, an error status or a hang.
SimulatedFrames simulate(const std::filesystem::path& verilog_folder, const Hardware& hardware,
                         const DramTiming& dram, const IntegerGraph& graph, const Program& program,
                         const std::vector<CodeFrame>& frames, const TestbenchOptions& options = {});

}  // namespace nngen
