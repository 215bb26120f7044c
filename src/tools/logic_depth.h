#pragma once

#include <string>

#include "tools/netlist.h"

namespace nngen {

struct DeepestPath {
  int levels = 0;
  std::string endpoint;
};

// Counts LUTs between ports, registers, DSPs and RAMs. Carry and wide-multiplexer cells pass a path on
// uncounted; reading a LUT RAM or a shift register is one level. Yosys's own `ltp` cannot do this, as it
// walks through Xilinx flip-flops. Throws CheckError for a combinational loop.
DeepestPath deepest_path(const Netlist& netlist);

}  // namespace nngen
