#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

using Net = int;  // Constants are all `constant_net`.
constexpr Net constant_net = 0;
using PortNets = std::map<std::string, std::vector<Net>>;

struct NetlistCell {
  std::string name, type;
  PortNets inputs, outputs;
  std::set<std::string> zero_parameters;
};

// A flattened design of Xilinx cells.
struct Netlist {
  std::vector<NetlistCell> cells;
  PortNets outputs;
  std::map<Net, std::string> net_names;  // Those that the Verilog gave.
  PortNets inputs;

  std::string name_of(Net net) const;
  std::string name_of(const NetlistCell& cell, const std::string& port) const;
};

// Takes the text of Yosys's write_json.
Netlist parse_netlist(std::string_view json, const std::string& top);

enum class CellKind { lut, lut_memory, carry, wire, flip_flop, dsp, bram18, bram36, uram };

struct CellType {
  CellKind kind = CellKind::wire;  // Wide multiplexers count as wires.
  int luts = 0;                    // That one cell occupies.
};

// Throws CheckError for a type that it does not know, rather than leave it uncounted.
CellType cell_type(const std::string& type);

bool is_clock_pin(const NetlistCell& cell, const std::string& port);

}  // namespace nngen
