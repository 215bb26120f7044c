#include "tools/yosys.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <future>
#include <memory>

#include "base/error.h"
#include "io/files.h"
#include "tools/logic_depth.h"
#include "tools/process.h"
#include "tools/unregistered.h"
#include "tools/verilog_sources.h"

namespace nngen {
namespace {

constexpr std::string_view synthesis_label = "Synthesising";

// The word goes into a Yosys script.
void require_plain_word(const char* what, const std::string& word) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (word.empty() || !std::ranges::all_of(word, is_plain)) {
    refuse("the {} '{}' must be made of letters, digits and underscores", what, word);
  }
}

// Follows the log through passes that synth_xilinx runs in this order.
ProgramWatchers progress_from_log(const Progress& progress) {
  static constexpr std::array<std::string_view, 8> passes = {
      "SYNTH_XILINX", "FLATTEN", "ALUMACC", "MEMORY_LIBMAP", "MEMORY_MAP", "ABC", "XILINX_DFFOPT", "JSON"};
  if (!progress) return {};
  const auto begun = std::make_shared<size_t>(0);
  const auto report = [&progress, begun] {
    progress(synthesis_label, std::max(0.0, *begun - 1.0) / passes.size());
  };
  const auto follow = [report, begun](std::string_view line) {
    if (*begun == passes.size() || line.find(fmt::format("Executing {} ", passes[*begun])) == line.npos)
      return;
    ++*begun;
    report();
  };
  return {follow, report};
}

Synthesis measure_netlist(const Netlist& netlist) {
  const DeepestPath deepest = deepest_path(netlist);
  Synthesis result{.logic_levels = deepest.levels, .deepest_endpoint = deepest.endpoint};
  result.widest = widest_net(netlist);
  if (const auto fast = netlist.inputs.find("CLK2X"); fast != netlist.inputs.end())
    result.fast_clock = check_fast_clock(netlist, fast->second.at(0));
  result.unregistered_dsps = unregistered_dsps(netlist);
  result.unregistered_rams = unregistered_rams(netlist);
  for (const NetlistCell& cell : netlist.cells) {
    const auto [kind, luts] = cell_type(cell.type);
    result.lut += luts;
    if (luts > 0) result.luts_by_cell[cell.type] += luts;
    if (kind == CellKind::flip_flop) ++result.ff;
    if (kind == CellKind::dsp) ++result.dsp;
    if (kind == CellKind::uram) ++result.uram;
    if (kind == CellKind::bram18) result.bram36 += 0.5;
    if (kind == CellKind::bram36) result.bram36 += 1;
  }
  return result;
}

}  // namespace

Synthesis synthesize(const std::filesystem::path& verilog_folder, const std::string& top,
                     const std::string& yosys_family, const Progress& progress, bool timing) {
  require_plain_word("top module", top);
  require_plain_word("Yosys family", yosys_family);
  const TemporaryFolder work;
  stage_verilog_sources(read_verilog_sources(verilog_folder), work.path());
  // Source positions would make up most of the netlist's text.
  const std::string script = fmt::format(
      "read_verilog -defer hdl/*.v; synth_xilinx -family {} -top {} -flatten -noiopad -noclkbuf; "
      "setattr -unset src; write_json netlist.json",
      yosys_family, top);
  std::atomic<bool> is_abandoned = false;
  const ProgramWatchers until_abandoned{.on_wait = [&] {
    if (is_abandoned) throw CheckError("the synthesis was abandoned");
  }};
  std::future<SlowestPath> slowest;
  if (timing) slowest = std::async(std::launch::async, slowest_path, work.path(), top, until_abandoned);
  Synthesis result;
  try {
    const ProgramWatchers watchers = progress_from_log(progress);
    run_program({"yosys", "yosys"}, {"-p", script}, work.path(), watchers);
    result = measure_netlist(parse_netlist(read_file(work.path() / "netlist.json"), top));
    while (timing && slowest.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      if (watchers.on_wait) watchers.on_wait();
    }
  } catch (...) {
    is_abandoned = true;
    throw;
  }
  if (timing) result.slowest = slowest.get();
  if (progress) progress(synthesis_label, 1);
  return result;
}

}  // namespace nngen
