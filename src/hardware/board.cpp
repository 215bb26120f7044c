#include "hardware/board.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "base/error.h"
#include "io/embedded.h"
#include "io/files.h"
#include "io/names.h"
#include "io/yaml.h"

namespace nngen {
namespace {

constexpr int board_format = 1;
constexpr Resources largest_part{.dsp = 100'000, .bram36 = 100'000, .uram = 100'000, .lut = 100'000'000};

// Rounds up, but not for the error of the arithmetic.
int whole_cycles(double cycles) { return static_cast<int>(std::ceil(cycles - 1e-6)); }

Resources read_resources(const YamlMap& board, const std::string& key, const Resources& most) {
  const YamlMap yaml = board.map(key, {"dsp", "bram36", "uram", "lut"});
  return {.dsp = yaml.integer("dsp", 0, most.dsp),
          .bram36 = yaml.number("bram36", 0, most.bram36),
          .uram = yaml.integer("uram", 0, most.uram),
          .lut = yaml.integer("lut", 1, most.lut)};
}

DramTiming read_dram(const YamlMap& board, double clock_mhz) {
  constexpr const char* two_ports = "two_port_gigabytes_per_second";
  const YamlMap yaml = board.map("dram", {"gigabytes_per_second", two_ports, "line_bytes", "read_latency_ns",
                                          "write_latency_ns", "bursts_in_flight"});
  const auto latency = [&](const char* key) {
    return whole_cycles(yaml.number(key, 1, 100'000) * clock_mhz / 1000);
  };
  const double gigabytes = yaml.number("gigabytes_per_second", 0.01, 1000);
  return {.bytes_per_cycle = gigabytes * 1000 / clock_mhz,
          .line_bytes = static_cast<int>(yaml.power_of_two("line_bytes", 4, 4096)),
          .read_latency = latency("read_latency_ns"),
          .write_latency = latency("write_latency_ns"),
          .bursts_in_flight = static_cast<int>(yaml.integer("bursts_in_flight", 1, 256)),
          .two_port_bytes_per_cycle =
              yaml.has(two_ports) ? yaml.number(two_ports, gigabytes, 2 * gigabytes) * 1000 / clock_mhz : 0};
}

// Such text needs no quoting in Tcl.
bool is_vivado_name(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) || std::string_view("_.:*-").find(letter) != std::string_view::npos;
  });
}

void read_vivado(const YamlMap& file, Board& board) {
  const std::string plain = "a name that Vivado knows, made of letters, digits and _.:*-";
  const YamlMap yaml = file.map("vivado", {"processing_system", "board_part", "board_connections"});
  const bool is_7000 = yaml.choice("processing_system", {"zynq_7000", "zynq_ultrascale"}) == 0;
  yaml.require(board.yosys_family == (is_7000 ? "xc7" : "xcup"), "processing_system",
               "zynq_7000 in the family xc7, or zynq_ultrascale in the family xcup");
  board.processing_system = is_7000 ? ProcessingSystem::zynq_7000 : ProcessingSystem::zynq_ultrascale;
  board.board_part = yaml.text("board_part");
  yaml.require(is_vivado_name(board.board_part), "board_part", plain);
  file.require(is_vivado_name(board.part), "part", plain);
  if (!yaml.has("board_connections")) return;
  const YamlMap connections = yaml.map("board_connections");
  for (const std::string& connector : connections.keys()) {
    for (const std::string& name : {connector, connections.text(connector)}) {
      connections.require(!name.empty() && is_vivado_name(name), connector, plain);
      board.board_connections.push_back(name);
    }
  }
}

Board parse_board(const std::string& text, const std::string& file) {
  const YamlMap yaml = YamlMap::parse(text, file,
                                      {"format", "name", "description", "part", "yosys_family", "dsp_kind",
                                       "clock_mhz", "axi_width", "capacity", "budget", "dram", "vivado"});
  yaml.require_format(board_format);
  const YamlMap::Names families = {"xc7", "xcu", "xcup"};
  Board board;
  board.name = yaml.text("name");
  board.description = yaml.text("description");
  board.part = yaml.text("part");
  board.yosys_family = families[yaml.choice("yosys_family", families)];
  board.dsp_kind =
      static_cast<DspKind>(yaml.choice("dsp_kind", {dsp_kind_names.begin(), dsp_kind_names.end()}));
  yaml.require(board.dsp_kind != DspKind::dsp48e2 || board.yosys_family != "xc7", "dsp_kind",
               "dsp48e1 or inferred in the family xc7");
  board.clock_mhz = yaml.number("clock_mhz", min_clock_mhz, max_clock_mhz);
  board.axi_width = static_cast<int>(yaml.power_of_two("axi_width", 32, 128));
  board.capacity = read_resources(yaml, "capacity", largest_part);
  board.budget = read_resources(yaml, "budget", board.capacity);
  board.dram = read_dram(yaml, board.clock_mhz);
  if (yaml.has("vivado")) read_vivado(yaml, board);
  return board;
}

}  // namespace

const std::vector<Board>& built_in_boards() {
  static const std::vector<Board> boards = [] {
    std::vector<Board> parsed;
    for (const auto& [path, text] : embedded_files()) {
      if (path.starts_with("boards/") && path.ends_with("/board.yaml"))
        parsed.push_back(parse_board(std::string(text), std::string(path)));
    }
    return parsed;
  }();
  return boards;
}

Board load_board(const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const Board& board : built_in_boards()) {
    if (board.name == name_or_path) return board;
    names.push_back(board.name);
  }
  std::error_code unreadable;
  if (!std::filesystem::exists(name_or_path, unreadable)) {
    refuse("unknown board '{}': give a built-in board ({}) or the path of a board's YAML file{}",
           name_or_path, fmt::join(names, ", "), near_miss(name_or_path, names));
  }
  return parse_board(read_file(name_or_path), name_or_path);
}

std::string double_clock_obstacle(const Board& board) {
  if (board.dsp_kind != DspKind::dsp48e2) {
    return fmt::format("it needs the DSP48E2 of an UltraScale part, and board '{}' has the dsp_kind {}",
                       board.name, dsp_kind_names[static_cast<size_t>(board.dsp_kind)]);
  }
  if (board.clock_mhz >= min_doubled_mhz && board.clock_mhz <= max_doubled_mhz) return {};
  return fmt::format("it doubles a `clock` of {} to {} MHz, not {}", min_doubled_mhz, max_doubled_mhz,
                     board.clock_mhz);
}

Board with_clock(Board board, double clock_mhz) {
  if (!(clock_mhz >= min_clock_mhz && clock_mhz <= max_clock_mhz)) {
    refuse("the clock must be from {} to {} MHz, not {}", min_clock_mhz, max_clock_mhz, clock_mhz);
  }
  const double ratio = clock_mhz / board.clock_mhz;
  board.clock_mhz = clock_mhz;
  board.dram.bytes_per_cycle /= ratio;
  board.dram.two_port_bytes_per_cycle /= ratio;
  board.dram.read_latency = whole_cycles(board.dram.read_latency * ratio);
  board.dram.write_latency = whole_cycles(board.dram.write_latency * ratio);
  return board;
}

}  // namespace nngen
