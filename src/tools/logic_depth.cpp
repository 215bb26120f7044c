#include "tools/logic_depth.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"

namespace nngen {
namespace {

bool is_combinational(CellKind kind) {
  return kind == CellKind::lut || kind == CellKind::carry || kind == CellKind::wire;
}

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

class NetDepths {
 public:
  explicit NetDepths(const Netlist& netlist) {
    for (const NetlistCell& cell : netlist.cells) {
      const CellType type = cell_type(cell.type);
      if (!is_combinational(type.kind) && type.kind != CellKind::lut_memory) continue;
      for (const auto& [port, bits] : cell.outputs) {
        if (port == "Q15" || port == "Q31") continue;  // A shift register's last stage is a plain register.
        for (size_t bit = 0; bit < bits.size(); ++bit) {
          drivers_[bits[bit]] = {&cell, fan_in(cell, type.kind, port, bit), type.luts > 0 ? 1 : 0};
        }
      }
    }
    drivers_.erase(constant_net);
  }

  int of(Net net) {
    const auto found = drivers_.find(net);
    if (found == drivers_.end()) return 0;
    Driver& driver = found->second;
    if (driver.depth == visiting) throw CheckError("a combinational loop runs through " + driver.cell->name);
    if (driver.depth == unknown) {
      driver.depth = visiting;
      driver.depth = driver.levels + deepest_of(driver.sources);
    }
    return driver.depth;
  }

  int deepest_of(const std::vector<Net>& nets) {
    int depth = 0;
    for (const Net net : nets) depth = std::max(depth, of(net));
    return depth;
  }

 private:
  static constexpr int unknown = -1, visiting = -2;
  struct Driver {
    const NetlistCell* cell = nullptr;
    std::vector<Net> sources;
    int levels = 0;
    int depth = unknown;
  };
  std::unordered_map<Net, Driver> drivers_;
};

// Yosys names a flip-flop by a number, so it goes by the net that it drives.
std::string endpoint_name(const Netlist& netlist, const NetlistCell& cell, const std::string& port) {
  const auto output = cell.outputs.find("Q");
  const bool named = output != cell.outputs.end() && netlist.net_names.contains(output->second.at(0));
  return fmt::format("{} ({}.{})", named ? netlist.net_names.at(output->second[0]) : cell.name, cell.type,
                     port);
}

}  // namespace

DeepestPath deepest_path(const Netlist& netlist) {
  NetDepths depths(netlist);
  DeepestPath deepest;
  for (const NetlistCell& cell : netlist.cells) {
    if (is_combinational(cell_type(cell.type).kind)) continue;
    for (const auto& [port, nets] : cell.inputs) {
      const int levels = depths.deepest_of(nets);
      if (levels > deepest.levels) deepest = {levels, endpoint_name(netlist, cell, port)};
    }
  }
  for (const auto& [port, nets] : netlist.outputs) {
    const int levels = depths.deepest_of(nets);
    if (levels > deepest.levels) deepest = {levels, port + " (output)"};
  }
  return deepest;
}

}  // namespace nngen
