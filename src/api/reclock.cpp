#include "api/reclock.h"

#include <boost/algorithm/string.hpp>

#include "api/build_target.h"
#include "api/design_state.h"
#include "api/stage_options.h"
#include "base/error.h"
#include "design/folder.h"
#include "graph/weight_forms.h"

namespace nngen {
namespace {

LoweringOptions recorded_lowering(const BuildRecord& record) {
  Options options;
  if (const auto disabled = record.options.find("disable"); disabled != record.options.end())
    boost::split(options.disable, disabled->second, boost::is_any_of(","));
  return lowering_options(options);
}

}  // namespace

Build reclocked(const std::filesystem::path& folder, const Options& options, const Diagnostics& diagnostics) {
  if (!options.clock || recorded_options(options) != recorded_options({.clock = options.clock}) ||
      !options.board.empty() || !options.calibrate.empty() || !options.dump_stages.empty()) {
    refuse("'{}' is a folder; give a model file, or a design folder with `clock` and no other option",
           folder.string());
  }
  const FolderLock lock(folder, FolderLock::Use::read, announce_wait(diagnostics));
  Build build{.design = load_design(folder)};
  auto& [imported, design, record] = build;
  record = load_origin(folder, design);
  imported = load_float_graph(folder, design);
  record.options["clock"] = fmt::to_string(*options.clock);
  record.doubled.reset();
  record.speed_options.clear();
  design.board = with_clock(design.board, *options.clock);
  if (design.hardware.double_clock) check_double_clock(design.board);

  diagnostics.report("scheduling");
  find_weight_forms(design.graph, dsp_chain_length(design.hardware.dsp_kind) - 1);
  Lowered lowered{design.hardware, lower_for(design.graph, design.hardware, design.board.dram,
                                             recorded_lowering(record).optimisations)};
  if (!record.options.contains("hardware")) adopt_memory_map(lowered);
  design.hardware = std::move(lowered.hardware);
  design.program = std::move(lowered.program);
  return build;
}

}  // namespace nngen
