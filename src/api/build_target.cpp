#include "api/build_target.h"

#include "api/stage_options.h"
#include "base/error.h"
#include "design/design.h"
#include "hardware/hardware_yaml.h"
#include "hardware/resources.h"
#include "io/files.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

void check_agreement(const Options& options, const Hardware& hardware, const Board& board) {
  const auto require = [&](bool agrees, const char* option) {
    if (!agrees)
      refuse("{} differs from '{}'; leave out one of it and `hardware`", option, options.hardware.string());
  };
  const std::optional<ArrayShape> array = lowering_options(options).array;
  require(!array || *array == hardware.array(), "`array`");
  require(!options.double_clock || hardware.double_clock, "`double_clock`");
  require(options.axi_width.value_or(hardware.axi_width) == hardware.axi_width, "`axi_width`");
  require(options.axi_ports.value_or(hardware.axi_ports) == hardware.axi_ports, "`axi_ports`");
  require(options.name.value_or(hardware.name) == hardware.name, "`name`");
  require(!options.all_units || hardware.units == every_unit, "`all_units`");

  const Resources needed = estimate_resources(hardware);
  require(!options.max_bram || needed.bram36 <= *options.max_bram, "`max_bram`");
  const bool has_dsps = hardware.dsp_kind == board.dsp_kind || hardware.dsp_kind == DspKind::inferred;
  if (!has_dsps || needed.dsp > board.capacity.dsp || needed.bram36 > board.capacity.bram36 ||
      needed.uram > board.capacity.uram) {
    refuse(
        "board '{}' cannot hold '{}', which takes {} DSP ({}), {} BRAM36 and {} URAM; give the board that it "
        "was built for",
        board.name, options.hardware.string(), needed.dsp,
        dsp_kind_names[static_cast<size_t>(hardware.dsp_kind)], needed.bram36, needed.uram);
  }
}

void check_ports(int ports, const Board& board) {
  if (ports == 1 || board.processing_system != ProcessingSystem::zynq_7000) return;
  refuse("`axi_ports=2` needs a Zynq UltraScale+, and board '{}' has a Zynq 7000; build with one port",
         board.name);
}

}  // namespace

void check_double_clock(const Board& board) {
  if (const std::string obstacle = double_clock_obstacle(board); !obstacle.empty())
    refuse("`double_clock` cannot be built: {}; change that, or build without it", obstacle);
}

BuildTarget chosen_target(const Options& options) {
  if (options.board.empty()) refuse("`board` is required; `nngen-cpp boards` lists the names");
  Board board = chosen_board(options);
  if (options.double_clock) check_double_clock(board);
  check_ports(options.axi_ports.value_or(1), board);
  if (options.hardware.empty()) return {board};
  if (fs::is_directory(options.hardware))
    refuse("`hardware` takes a file, such as '{}'", (options.hardware / design_path::hardware).string());
  const Hardware hardware = parse_hardware_yaml(read_file(options.hardware), options.hardware.string());
  check_agreement(options, hardware, board);
  if (hardware.double_clock) check_double_clock(board);
  check_ports(hardware.axi_ports, board);
  board.axi_width = hardware.axi_width;
  return {board, hardware};
}

}  // namespace nngen
