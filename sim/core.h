#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "nngen/diagnostics.h"
#include "sim/shim/pins.h"

namespace nngen {

// An accelerator, seen through its ports.
class Core {
 public:
  virtual ~Core() = default;
  // One cycle: takes the inputs, gives the outputs as they are just before the rising edge, then clocks.
  virtual void tick(Pins& pins) = 0;
};

struct CoreOptions {
  uint32_t seed = 0;            // Of the first contents of registers and RAMs.
  std::filesystem::path trace;  // A waveform file, if not empty: FST if it ends in .fst, otherwise VCD.
  Progress progress;
};

// The Verilog files of a folder, running in Verilator.
std::unique_ptr<Core> verilated_core(const std::filesystem::path& verilog_folder, const std::string& top,
                                     const CoreOptions& options = {});

}  // namespace nngen
