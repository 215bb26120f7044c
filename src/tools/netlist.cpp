#include "tools/netlist.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace nngen {
namespace {

std::vector<Net> nets_of(const nlohmann::json& bits) {
  std::vector<Net> nets;
  for (const auto& bit : bits) nets.push_back(bit.is_number() ? bit.get<Net>() : constant_net);
  return nets;
}

NetlistCell parse_cell(const std::string& name, const nlohmann::json& json) {
  NetlistCell cell{name, json.at("type")};
  for (const auto& [port, bits] : json.at("connections").items()) {
    (json.at("port_directions").at(port) == "output" ? cell.outputs : cell.inputs)[port] = nets_of(bits);
  }
  for (const auto& [parameter, bits] : json.at("parameters").items()) {
    if (bits.get<std::string>().find_first_not_of('0') == std::string::npos)
      cell.zero_parameters.insert(parameter);
  }
  return cell;
}

}  // namespace

std::string Netlist::name_of(Net net) const {
  const auto found = net_names.find(net);
  return found == net_names.end() ? "an unnamed net" : found->second;
}

// Yosys names a flip-flop by a number, so it goes by the net that it drives.
std::string Netlist::name_of(const NetlistCell& cell, const std::string& port) const {
  const auto output = cell.outputs.find("Q");
  const bool named = output != cell.outputs.end() && net_names.contains(output->second.at(0));
  return fmt::format("{} ({}.{})", named ? name_of(output->second[0]) : cell.name, cell.type, port);
}

Netlist parse_netlist(std::string_view json, const std::string& top) {
  const auto document = nlohmann::json::parse(json);
  const auto& design = document.at("modules").at(top);
  Netlist netlist;
  for (const auto& [name, cell] : design.at("cells").items()) {
    if (cell.at("type") != "$scopeinfo") netlist.cells.push_back(parse_cell(name, cell));
  }
  for (const auto& [name, port] : design.at("ports").items()) {
    (port.at("direction") == "output" ? netlist.outputs : netlist.inputs)[name] = nets_of(port.at("bits"));
  }
  for (const auto& [name, wire] : design.at("netnames").items()) {
    if (wire.at("hide_name") != 0) continue;
    // Of a net's several names, that of its register says most.
    const bool is_register = name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with("_q");
    for (const Net net : nets_of(wire.at("bits"))) {
      if (is_register || !netlist.net_names.contains(net)) netlist.net_names[net] = name;
    }
  }
  return netlist;
}

CellType cell_type(const std::string& type) {
  using enum CellKind;
  static const std::vector<std::pair<CellType, std::vector<std::string>>> groups = {
      {{lut, 1}, {"INV", "LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "LUT6_2"}},
      {{lut_memory, 1}, {"SRL16E", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"}},
      {{lut_memory, 2}, {"RAM32X1D", "RAM64X1D", "RAM128X1S"}},
      {{lut_memory, 4}, {"RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"}},
      {{lut_memory, 8}, {"RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S", "RAM32X16DR8", "RAM64X8SW"}},
      {{carry}, {"CARRY4", "CARRY8"}},
      {{wire}, {"MUXF7", "MUXF8", "MUXF9", "BUFG", "GND", "VCC"}},
      {{flip_flop}, {"FDRE", "FDSE", "FDCE", "FDPE"}},
      {{dsp}, {"DSP48E1", "DSP48E2"}},
      {{bram18}, {"RAMB18E1", "RAMB18E2"}},
      {{bram36}, {"RAMB36E1", "RAMB36E2"}},
      {{uram}, {"URAM288"}},
  };
  for (const auto& [group, names] : groups) {
    if (std::ranges::find(names, type) != names.end()) return group;
  }
  throw CheckError(fmt::format("the netlist has a cell of type {}, which cannot be counted", type));
}

bool is_clock_pin(const NetlistCell& cell, const std::string& port) {
  return port.find("CLK") != std::string::npos || (port == "C" && cell.type.starts_with("FD"));
}

}  // namespace nngen
