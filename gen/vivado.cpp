#include "gen/vivado.h"

#include <fmt/format.h>

#include <cmath>

#include "base/integers.h"
#include "io/template.h"
#include "runtime/c/nngen_registers.h"

namespace nngen {
namespace {

constexpr int64_t buffer_granule = 1 << 20;

// As the HP port's FABRIC_WIDTH field has it.
int fabric_width_code(int axi_width) {
  if (axi_width == 128) return 0;
  return axi_width == 64 ? 1 : 2;
}

}  // namespace

DesignFiles vivado_files(const CompiledDesign& design) {
  const Board& board = design.board;
  TemplateData data("name", design.hardware.name);
  DesignFiles files;
  data.set("double_clock", design.hardware.double_clock);
  if (design.hardware.double_clock) {
    files["vivado/clocks.v"] = render_template("templates/clocks.v.mustache", data);
    files["vivado/double_clock.xdc"] = render_template("templates/double_clock.xdc.mustache", data);
  }
  if (board.processing_system == ProcessingSystem::none) {
    files["vivado/build.tcl"] = render_template("templates/build_without_zynq.tcl.mustache", data);
    return files;
  }
  const bool is_ultrascale = board.processing_system == ProcessingSystem::zynq_ultrascale;
  data.set("ultrascale", is_ultrascale);
  data.set("two_masters", design.hardware.axi_ports == 2);
  data.set("part", board.part);
  data.set("board_part", board.board_part);
  data.set("board_connections", fmt::format("{}", fmt::join(board.board_connections, " ")));
  data.set("clock_mhz", fmt::format("{}", board.clock_mhz));
  data.set("clock_hz", std::to_string(std::llround(board.clock_mhz * 1e6)));
  data.set("axi_width", std::to_string(design.hardware.axi_width));
  data.set("fabric_width_code", std::to_string(fabric_width_code(design.hardware.axi_width)));
  data.set("register_address", is_ultrascale ? "a0000000" : "40000000");
  data.set("register_bytes", fmt::format("{:#x}", int{NNGEN_REGISTER_SPACE_BYTES}));
  data.set("buffer_bytes", fmt::format("{:#x}", round_up(design.program.map_bytes, buffer_granule)));
  files["vivado/build.tcl"] = render_template("templates/build.tcl.mustache", data);
  files["driver/linux/overlay.dtso"] = render_template("templates/overlay.dtso.mustache", data);
  return files;
}

}  // namespace nngen
