#include "tools/logic_depth.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "tools/gates.h"

namespace nngen {
namespace {

class NetDepths {
 public:
  explicit NetDepths(const Netlist& netlist) : gates_(gates_by_net(netlist)) {}

  int of(Net net) {
    const auto gate = gates_.find(net);
    if (gate == gates_.end()) return 0;
    const auto [known, is_new] = depths_.try_emplace(net, visiting);
    int& depth = known->second;
    if (is_new) return depth = gate->second.levels + deepest_of(gate->second.sources);
    if (depth == visiting) throw CheckError("a combinational loop runs through " + gate->second.cell->name);
    return depth;
  }

  int deepest_of(const std::vector<Net>& nets) {
    int depth = 0;
    for (const Net net : nets) depth = std::max(depth, of(net));
    return depth;
  }

 private:
  static constexpr int visiting = -1;
  std::unordered_map<Net, Gate> gates_;
  std::unordered_map<Net, int> depths_;
};

}  // namespace

DeepestPath deepest_path(const Netlist& netlist) {
  NetDepths depths(netlist);
  DeepestPath deepest;
  for (const NetlistCell& cell : netlist.cells) {
    if (is_combinational(cell_type(cell.type).kind)) continue;
    for (const auto& [port, nets] : cell.inputs) {
      const int levels = depths.deepest_of(nets);
      if (levels > deepest.levels) deepest = {levels, netlist.name_of(cell, port)};
    }
  }
  for (const auto& [port, nets] : netlist.outputs) {
    const int levels = depths.deepest_of(nets);
    if (levels > deepest.levels) deepest = {levels, port + " (output)"};
  }
  return deepest;
}

}  // namespace nngen
