#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "graph/integer_graph.h"
#include "hardware/hardware.h"
#include "lower/program.h"

namespace nngen {

struct SimulationOptions {
  std::optional<uint32_t> stall_seed;  // Random stalls on all five channels.
  std::filesystem::path trace;         // A waveform file, if not empty.
  Progress progress;
};

// What the hardware's counters showed while a layer was the compute unit's current one.
struct LayerProfile {
  int64_t cycles = 0;
  int64_t weight_wait = 0, load_wait = 0, store_wait = 0, bank_wait = 0;
};

struct Simulation {
  std::vector<CodeFrame> outputs;  // One for each frame, like `cycles`.
  std::vector<int64_t> cycles;     // From the start write to the interrupt.
  int64_t read_bytes = 0;          // Of the last frame, like the rest.
  int64_t write_bytes = 0;
  std::vector<LayerProfile> layers;  // One for each of the program's layers.
};

// Runs frames through the Verilog files of a folder, driven through the ports by the C driver.
// Throws CheckError for a broken AXI rule, a stray access, an error status or a hang.
Simulation simulate(const std::filesystem::path& verilog_folder, const Hardware& hardware,
                    const DramTiming& dram, const IntegerGraph& graph, const Program& program,
                    const std::vector<CodeFrame>& frames, const SimulationOptions& options = {});

}  // namespace nngen
