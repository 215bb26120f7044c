#include "tools/unregistered.h"

#include <algorithm>
#include <array>
#include <set>

namespace nngen {

int64_t unregistered_dsps(const Netlist& netlist) {
  return std::ranges::count_if(netlist.cells, [](const NetlistCell& cell) {
    // A register that is not named is there: that is the slice's default.
    const auto is_off = [&](const char* name) { return cell.zero_parameters.contains(name); };
    return cell_type(cell.type).kind == CellKind::dsp &&
           std::ranges::any_of(std::array{"AREG", "BREG", "MREG", "PREG"}, is_off);
  });
}

int64_t unregistered_rams(const Netlist& netlist) {
  std::set<Net> into_logic;
  for (const auto& [name, nets] : netlist.outputs) into_logic.insert(nets.begin(), nets.end());
  for (const NetlistCell& cell : netlist.cells) {
    const bool is_flip_flop = cell_type(cell.type).kind == CellKind::flip_flop;
    for (const auto& [port, nets] : cell.inputs) {
      if (!is_flip_flop || port != "D") into_logic.insert(nets.begin(), nets.end());
    }
  }
  return std::ranges::count_if(netlist.cells, [&](const NetlistCell& cell) {
    const CellKind kind = cell_type(cell.type).kind;
    const auto feeds_logic = [&](const auto& output) {
      return std::ranges::any_of(output.second, [&](Net net) { return into_logic.contains(net); });
    };
    return (kind == CellKind::bram18 || kind == CellKind::bram36 || kind == CellKind::uram) &&
           std::ranges::any_of(cell.outputs, feeds_logic);
  });
}

}  // namespace nngen
