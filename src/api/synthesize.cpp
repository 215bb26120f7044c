#include "api/design_state.h"
#include "base/error.h"
#include "gen/report.h"
#include "gen/summary.h"

namespace nngen {

SynthesisCount Design::synthesize(const Diagnostics& diagnostics, const SynthesisOptions& options) const {
  DesignInUse in_use(*state_, diagnostics);
  if (!state_->fault.empty()) throw InputError(state_->fault);
  const CompiledDesign& design = state_->compiled;
  const Synthesis synthesis =
      nngen::synthesize(in_use.verilog_folder(), design.hardware.name, design.board.yosys_family,
                        diagnostics.progress, options.timing);
  SynthesisCount count{synthesis_json(design, synthesis), synthesis_summary(design, synthesis)};
  if (!folder().empty()) write_file(folder() / design_path::synthesis, count.json);
  in_use.add_to_report("synthesis", count.json);
  if (const std::string over = excess(resources_of(synthesis), design.board.capacity); !over.empty()) {
    count.failure = fmt::format(
        "the design takes {}; build with a smaller `array`, or a lower budget in the board file", over);
  } else if (const std::string more = excess(resources_of(synthesis), design.board.budget); !more.empty()) {
    diagnostics.warn(fmt::format("the design is over the board's budget, with {}", more));
  }
  if (synthesis.widest.loads > most_loads)
    diagnostics.warn(fmt::format("{} drives more than {} loads", synthesis.widest.name, most_loads));
  if (const auto& fast = synthesis.fast_clock; fast && !fast->violations.empty()) {
    count.failure +=
        fmt::format("{}the Verilog breaks the rules of CLK2X; undo any edit to it, or build again:\n  {}",
                    count.failure.empty() ? "" : "; and ", fmt::join(fast->violations, "\n  "));
  }
  return count;
}

}  // namespace nngen
