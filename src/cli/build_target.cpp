#include "cli/build_target.h"

#include "base/error.h"
#include "cli/build_options.h"
#include "design/design.h"
#include "hardware/hardware_yaml.h"
#include "hardware/resources.h"
#include "io/files.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

void check_agreement(const BuildArguments& arguments, const Hardware& hardware, const Board& board) {
  const auto require = [&](bool agrees, const char* option) {
    if (!agrees)
      refuse("{} differs from '{}'; leave out one of it and --hardware", option, arguments.hardware);
  };
  const std::optional<ArrayShape> array = compile_options(arguments).array;
  require(!array || (array->pixels == array_pixels && array->inputs == hardware.lanes &&
                     array->outputs == hardware.outputs),
          "--array");
  require(arguments.axi_width.value_or(hardware.axi_width) == hardware.axi_width, "--axi-width");
  require(arguments.name.value_or(hardware.name) == hardware.name, "--name");
  require(!arguments.all_units || hardware.units == every_unit, "--all-units");

  const Resources needed = estimate_resources(hardware);
  require(!arguments.max_bram36 || needed.bram36 <= *arguments.max_bram36, "--max-bram");
  const bool has_dsps = hardware.dsp_kind == board.dsp_kind || hardware.dsp_kind == DspKind::inferred;
  if (!has_dsps || needed.dsp > board.capacity.dsp || needed.bram36 > board.capacity.bram36 ||
      needed.uram > board.capacity.uram) {
    refuse(
        "board '{}' cannot hold '{}', which takes {} DSP ({}), {} BRAM36 and {} URAM; give the board that it "
        "was built for",
        board.name, arguments.hardware, needed.dsp, dsp_kind_names[static_cast<size_t>(hardware.dsp_kind)],
        needed.bram36, needed.uram);
  }
}

}  // namespace

BuildTarget chosen_target(const BuildArguments& arguments) {
  if (arguments.board.empty()) refuse("--board is required; `nngen-cpp boards` lists the names");
  Board board = chosen_board(arguments);
  if (arguments.hardware.empty()) return {board};
  if (fs::is_directory(arguments.hardware))
    refuse("--hardware takes a file, such as '{}'",
           (fs::path(arguments.hardware) / design_path::hardware).string());
  const Hardware hardware = parse_hardware_yaml(read_file(arguments.hardware), arguments.hardware);
  check_agreement(arguments, hardware, board);
  board.axi_width = hardware.axi_width;
  return {board, hardware};
}

}  // namespace nngen
