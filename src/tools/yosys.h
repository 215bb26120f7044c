#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "nngen/diagnostics.h"
#include "tools/cell_delays.h"
#include "tools/fanout.h"
#include "tools/fast_clock.h"

namespace nngen {

struct Synthesis {
  int64_t dsp = 0;
  double bram36 = 0;  // An 18 Kb block is 0.5.
  int64_t uram = 0;
  int64_t lut = 0;  // LUT RAM and shift registers included.
  int64_t ff = 0;
  int logic_levels = 0;                         // LUTs on the deepest path between registers or ports.
  std::string deepest_endpoint;                 // Where that path ends.
  std::map<std::string, int64_t> luts_by_cell;  // Sums to `lut`.
  int64_t unregistered_dsps = 0, unregistered_rams = 0;
  WidestNet widest;
  std::optional<FastClockCheck> fast_clock;  // If the top module has the port CLK2X.
  std::optional<SlowestPath> slowest;        // If timing was asked for.
};

// Maps the Verilog files of a folder to a Xilinx family ("xc7", "xcup") with Yosys, and counts the cells.
// Throws InputError if Yosys is missing, and CheckError if it fails.
Synthesis synthesize(const std::filesystem::path& verilog_folder, const std::string& top,
                     const std::string& yosys_family, const Progress& progress = {}, bool timing = false);

}  // namespace nngen
