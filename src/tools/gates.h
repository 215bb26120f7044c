#pragma once

#include <unordered_map>

#include "tools/netlist.h"

namespace nngen {

bool is_combinational(CellKind kind);

// What drives a net within a cycle: logic, or the read port of a LUT RAM or a shift register.
struct Gate {
  const NetlistCell* cell = nullptr;
  CellKind kind = CellKind::wire;
  std::vector<Net> sources;
  int levels = 0;  // Carries and wide multiplexers count for nothing.
};

// Registers, DSPs, RAMs and ports drive the nets that are missing.
std::unordered_map<Net, Gate> gates_by_net(const Netlist& netlist);

}  // namespace nngen
