#include "tools/fanout.h"

#include <algorithm>

namespace nngen {

WidestNet widest_net(const Netlist& netlist) {
  std::map<Net, int> loads;
  const auto count = [&](const std::vector<Net>& nets) {
    for (const Net net : nets) ++loads[net];
  };
  for (const NetlistCell& cell : netlist.cells) {
    for (const auto& [port, nets] : cell.inputs) {
      if (!is_clock_pin(cell, port)) count(nets);
    }
  }
  for (const auto& [port, nets] : netlist.outputs) count(nets);
  loads.erase(constant_net);
  if (loads.empty()) return {};
  const auto widest = std::ranges::max_element(loads, {}, [](const auto& entry) { return entry.second; });
  return {widest->second, netlist.name_of(widest->first)};
}

}  // namespace nngen
