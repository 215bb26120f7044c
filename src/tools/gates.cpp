#include "tools/gates.h"

#include <algorithm>

namespace nngen {
namespace {

// How the names start of the address ports that select an output of a LUT RAM or a shift register.
std::string address_prefix(const NetlistCell& cell, const std::string& output) {
  if (output == "DPO") return "DPRA";
  if (!output.starts_with("DO")) return "A";
  const std::string own = "ADDR" + output.substr(2);
  return cell.inputs.contains(own) ? own : "ADDRG";  // RAM32X16DR8 shares one address among seven outputs.
}

// The nets that reach one output bit within a cycle.
std::vector<Net> fan_in(const NetlistCell& cell, CellKind kind, const std::string& output, size_t bit) {
  const std::string prefix = kind == CellKind::lut_memory ? address_prefix(cell, output) : "";
  std::vector<Net> nets;
  for (const auto& [port, bits] : cell.inputs) {
    const size_t count = kind == CellKind::carry ? std::min(bits.size(), bit + 1) : bits.size();
    if (port.starts_with(prefix)) nets.insert(nets.end(), bits.begin(), bits.begin() + count);
  }
  return nets;
}

}  // namespace

bool is_combinational(CellKind kind) {
  return kind == CellKind::lut || kind == CellKind::carry || kind == CellKind::wire;
}

std::unordered_map<Net, Gate> gates_by_net(const Netlist& netlist) {
  std::unordered_map<Net, Gate> gates;
  for (const NetlistCell& cell : netlist.cells) {
    const CellType type = cell_type(cell.type);
    if (!is_combinational(type.kind) && type.kind != CellKind::lut_memory) continue;
    for (const auto& [port, bits] : cell.outputs) {
      if (port == "Q15" || port == "Q31") continue;  // A shift register's last stage is a plain register.
      for (size_t bit = 0; bit < bits.size(); ++bit)
        gates[bits[bit]] = {&cell, type.kind, fan_in(cell, type.kind, port, bit), type.luts > 0 ? 1 : 0};
    }
  }
  gates.erase(constant_net);
  return gates;
}

}  // namespace nngen
