#include "tools/cell_delays.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "base/error.h"
#include "io/embedded.h"
#include "io/files.h"

namespace nngen {
namespace {

// `sta` lists the path from its end: each cell with its time of arrival in picoseconds, then the net before
// it.
SlowestPath parse_sta(const std::string& log) {
  const std::regex heading(R"(Latest arrival time in '.*' is (\d+):)"), cell(R"( +(\d+) +.* \((.+)\))"),
      net(R"( +\\(.+))");
  SlowestPath path;
  std::istringstream lines(log);
  std::string line, driven;
  std::smatch match;
  while (std::getline(lines, line) && !std::regex_match(line, match, heading)) continue;
  if (match.empty()) throw CheckError("Yosys's sta found no path");
  path.nanoseconds = std::stod(match[1]) / 1000;
  while (std::getline(lines, line) && !line.empty()) {
    if (std::regex_match(line, match, cell)) {
      path.steps.push_back(fmt::format("{:.3f} ns {}{}", std::stod(match[1]) / 1000, match.str(2), driven));
      driven.clear();
    } else if (std::regex_match(line, match, net)) {
      driven = ": " + match.str(1);
    }
  }
  if (!path.steps.empty() && path.steps.back().find("<primary input>") != std::string::npos)
    path.steps.pop_back();  // The clock.
  std::ranges::reverse(path.steps);
  return path;
}

}  // namespace

SlowestPath slowest_path(const std::filesystem::path& work, const std::string& top,
                         const ProgramWatchers& watchers) {
  write_file(work / "dsp_for_timing.v", embedded_files().at("templates/dsp_for_timing.v"));
  // Block RAM stands in for UltraRAM, which the 7 series lacks. The second `hierarchy` widens the RAMs'
  // ports, without which abc9 crashes.
  const std::string synth = "synth_xilinx -family xc7 -abc9 -flatten -noiopad -noclkbuf -top " + top;
  const std::string script = fmt::format(
      "read_verilog -defer hdl/*.v; hierarchy -top {0}; setattr -set ram_style \"block\" a:ram_style=ultra; "
      "{1} -run :map_luts; hierarchy; {1} -run map_luts:check; techmap -map dsp_for_timing.v; "
      "read_verilog -lib -specify -overwrite +/xilinx/cells_sim.v; tee -o sta.txt sta",
      top, synth);
  run_program({"yosys", "yosys"}, {"-q", "-p", script}, work, watchers);
  return parse_sta(read_file(work / "sta.txt"));
}

}  // namespace nngen
