#pragma once

#include "tools/netlist.h"

namespace nngen {

constexpr int most_loads = 512;  // What the Verilog keeps every net to.

struct WidestNet {
  int loads = 0;
  std::string name;
};

// Counts every pin and output port on every net, resets and input ports too. Only clock pins and constants
// are no loads.
WidestNet widest_net(const Netlist& netlist);

}  // namespace nngen
