#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

// Which multiplier the Verilog instantiates; `inferred` is plain Verilog, for any vendor.
enum class DspKind { dsp48e2, dsp48e1, inferred };
constexpr std::array<std::string_view, 3> dsp_kind_names = {"dsp48e2", "dsp48e1", "inferred"};

constexpr double min_clock_mhz = 1, max_clock_mhz = 1000;
constexpr double min_doubled_mhz = 10, max_doubled_mhz = 400;  // What the MMCM of vivado/clocks.v can double.

struct Resources {
  int64_t dsp = 0;
  double bram36 = 0;
  int64_t uram = 0;
  int64_t lut = 0;
};

// The memory behind the AXI master, in cycles of the board's clock.
struct DramTiming {
  double bytes_per_cycle = 0;           // Of one master, shared by reads and writes.
  int line_bytes = 0;                   // A burst pays in full for every line that it touches.
  int read_latency = 0;                 // To the first read beat.
  int write_latency = 0;                // From the last write beat to the response.
  int bursts_in_flight = 0;             // In each direction.
  double two_port_bytes_per_cycle = 0;  // Of two masters together. With 0, they share `bytes_per_cycle`.

  double total_bytes_per_cycle(int ports) const {
    return ports == 2 && two_port_bytes_per_cycle > 0 ? two_port_bytes_per_cycle : bytes_per_cycle;
  }
};

// What vivado/build.tcl connects the IP to.
enum class ProcessingSystem { none, zynq_7000, zynq_ultrascale };

struct Board {
  std::string name;
  std::string description;
  std::string part;
  std::string yosys_family;
  DspKind dsp_kind = DspKind::inferred;
  Resources capacity;  // What the part has.
  Resources budget;    // What a design may take; the rest is left to the interconnect and the user.
  double clock_mhz = 0;
  int axi_width = 0;  // Bits.
  DramTiming dram;
  ProcessingSystem processing_system = ProcessingSystem::none;
  std::string board_part;  // A pattern for Vivado's name of the board, whose preset sets up the system.
  std::vector<std::string> board_connections;  // A module's connectors, each followed by its carrier's.
};

// Takes a built-in board's name, or the path of a YAML file.
Board load_board(const std::string& name_or_path);
const std::vector<Board>& built_in_boards();

// Why the board cannot run its DSPs on a doubled clock; empty if it can.
std::string double_clock_obstacle(const Board& board);

// The same board on another clock: its DRAM keeps its bytes a second and its nanoseconds.
Board with_clock(Board board, double clock_mhz);

}  // namespace nngen
