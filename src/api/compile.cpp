#include "nngen/compile.h"

#include "api/accuracy_advice.h"
#include "api/build_model.h"
#include "api/design_state.h"
#include "api/stage_options.h"
#include "base/error.h"
#include "gen/report.h"
#include "gen/summary.h"
#include "gen/text_table.h"

namespace nngen {
namespace {

Effort least_effort(const Options& options) {
  return options.calibrate.empty() && !accuracy_goal(options).min_sqnr_db ? Effort::sketch : Effort::full;
}

Design design_of(Build build, const Options& options) {
  std::string shortfall = accuracy_shortfall(build, options);
  return Design(std::make_shared<DesignState>(DesignState{
      std::move(build.design),
      DesignState::Origin{std::move(build.imported), std::move(build.record), std::move(shortfall)}}));
}

}  // namespace

Design compile(const Model& model, const Options& options, const Diagnostics& diagnostics) {
  return design_of(build_model(model, options, Effort::full, diagnostics), options);
}

Analysis analyze(const Model& model, const Options& options, const Diagnostics& diagnostics) {
  const Design design = design_of(build_model(model, options, least_effort(options), diagnostics), options);
  return {design.report(), design.report_page(), design.verdict(), design.tables(), design.shortfall()};
}

TradeOffs sweep(const Model& model, const Options& options, const Diagnostics& diagnostics) {
  if (!options.hardware.empty() || options.array)
    refuse("`sweep` tries every array; leave out `array` and `hardware`");
  const Build build = build_model(model, options, least_effort(options), diagnostics);
  const CompiledDesign& design = build.design;
  const auto points =
      pareto_designs(design.graph, design.board, lowering_options(options, model.file), diagnostics.progress);
  return {trade_offs_json(design, points), trade_offs_table(design, points),
          accuracy_shortfall(build, options)};
}

std::string boards_table() {
  TextRows rows = {{"name", "part", "DSP", "BRAM36", "URAM", "LUT", "MHz", "description"}};
  for (const Board& board : built_in_boards()) {
    rows.push_back({board.name, board.part, with_commas(board.capacity.dsp),
                    fmt::format("{}", board.capacity.bram36), with_commas(board.capacity.uram),
                    with_commas(board.capacity.lut), fmt::format("{}", board.clock_mhz), board.description});
  }
  return text_table("llrrrrrl", rows);
}

std::string version() { return NNGEN_VERSION; }

}  // namespace nngen
