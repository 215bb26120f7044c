#pragma once

#include <string>
#include <vector>

#include "hardware/hardware.h"

namespace nngen {

constexpr int master_address_bits = 32;
constexpr int control_address_bits = 12;
constexpr int control_data_bits = 32;
constexpr int reset_cycles = 16;  // The least that RESETN stays low.

enum class PortDirection { input, output };

struct TopPort {
  std::string name;    // Of the top module's port: "maxi_awaddr", "CLK".
  std::string bus;     // "maxi", "maxi1", "saxi", or empty for clock, reset and interrupt.
  std::string signal;  // Within the bus: "awaddr". Without a bus: "clk", "fast_clk", "reset_n" or "irq".
  PortDirection direction = PortDirection::input;
  int bits = 1;  // A port of one bit is a scalar.
};

std::vector<std::string> master_names(const Hardware& hardware);

// The top module's ports, in the order of their declaration.
std::vector<TopPort> top_ports(const Hardware& hardware);

}  // namespace nngen
