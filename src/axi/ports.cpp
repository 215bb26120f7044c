#include "axi/ports.h"

#include <initializer_list>
#include <utility>

namespace nngen {
namespace {

using Signals = std::initializer_list<std::pair<const char*, int>>;

// Adds one AXI channel: its payload and VALID run in `direction`, and READY against it.
void add_channel(std::vector<TopPort>& ports, const std::string& bus, const std::string& channel,
                 PortDirection direction, Signals payload) {
  const auto add = [&](const char* field, PortDirection way, int bits) {
    ports.push_back({bus + "_" + channel + field, bus, channel + field, way, bits});
  };
  for (const auto& [field, bits] : payload) add(field, direction, bits);
  add("valid", direction, 1);
  add("ready", direction == PortDirection::input ? PortDirection::output : PortDirection::input, 1);
}

}  // namespace

std::vector<std::string> master_names(const Hardware& hardware) {
  if (hardware.axi_ports == 1) return {"maxi"};
  return {"maxi", "maxi1"};
}

std::vector<TopPort> top_ports(const Hardware& hardware) {
  using enum PortDirection;
  const int axi_width = hardware.axi_width;
  std::vector<TopPort> ports = {
      {"CLK", "", "clk", input}, {"RESETN", "", "reset_n", input}, {"irq", "", "irq", output}};
  if (hardware.double_clock) ports.insert(ports.begin() + 1, {"CLK2X", "", "fast_clk", input});

  const Signals burst = {{"addr", master_address_bits},
                         {"len", 8},
                         {"size", 3},
                         {"burst", 2},
                         {"lock", 1},
                         {"cache", 4},
                         {"prot", 3},
                         {"qos", 4}};
  for (const std::string& bus : master_names(hardware)) {
    add_channel(ports, bus, "aw", output, burst);
    add_channel(ports, bus, "w", output, {{"data", axi_width}, {"strb", axi_width / 8}, {"last", 1}});
    add_channel(ports, bus, "b", input, {{"resp", 2}});
    add_channel(ports, bus, "ar", output, burst);
    add_channel(ports, bus, "r", input, {{"data", axi_width}, {"resp", 2}, {"last", 1}});
  }

  const Signals access = {{"addr", control_address_bits}, {"prot", 3}};
  add_channel(ports, "saxi", "aw", input, access);
  add_channel(ports, "saxi", "w", input, {{"data", control_data_bits}, {"strb", control_data_bits / 8}});
  add_channel(ports, "saxi", "b", output, {{"resp", 2}});
  add_channel(ports, "saxi", "ar", input, access);
  add_channel(ports, "saxi", "r", output, {{"data", control_data_bits}, {"resp", 2}});
  return ports;
}

}  // namespace nngen
