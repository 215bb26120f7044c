// The commands that compile a model: build and analyze.
#include <fmt/format.h>

#include "base/error.h"
#include "cli/build_model.h"
#include "cli/build_options.h"
#include "cli/console.h"
#include "cli/frame_files.h"
#include "cli/interruption.h"
#include "design/install.h"
#include "gen/design_files.h"
#include "gen/report.h"
#include "gen/summary.h"

namespace nngen {
namespace {

void print_report(const Build& build, bool verbose) {
  print_verdict(build_verdict(build.design, build.record));
  if (verbose) print_result("\n" + build_tables(build.design));
}

void write_design(const std::filesystem::path& folder, const DesignFiles& files) {
  const FolderLock lock = lock_for_install(folder, announce_wait_for_folder);
  const auto uninterrupted = put_off_interruption();
  const KeptCopies kept = install_design(lock, files);
  if (kept.files.empty()) return;
  print_warning(fmt::format("replaced files that may hold your edits, and kept copies in '{}': {}",
                            kept.folder.string(), fmt::join(kept.files, ", ")));
}

}  // namespace

void build_command(const BuildArguments& arguments) {
  const std::filesystem::path folder =
      arguments.folder.empty() ? std::filesystem::path(arguments.model).stem().string() : arguments.folder;
  const Build build = build_model(arguments);
  show_progress("writing the design", 0);
  write_design(folder, design_files(build.design, build.imported, build.record));
  print_report(build, arguments.verbose);
  print_result(
      fmt::format("\nWrote the design to {}; its schedule, RAMs, register map and memory map are in {}{}\n",
                  folder.string(), (folder / design_path::report_page).string(),
                  arguments.verbose ? "" : ", or here with --verbose"));
  check_accuracy_goal(build, arguments);
}

void analyze_command(const BuildArguments& arguments) {
  if (arguments.sweep && (!arguments.hardware.empty() || arguments.array))
    refuse("--sweep tries every array; leave out --array and --hardware");
  const bool needs_frames = !arguments.calibration.empty() || accuracy_goal(arguments).min_sqnr_db;
  const Build build = build_model(arguments, needs_frames ? Effort::full : Effort::sketch);
  const Design& design = build.design;
  if (arguments.sweep) {
    const auto points = pareto_designs(design.graph, design.board, compile_options(arguments), show_progress);
    print_result(arguments.as_json ? sweep_json(design, points) : sweep_table(design, points));
  } else if (arguments.as_json) {
    print_result(report_json(design, build.record));
  } else {
    print_report(build, arguments.verbose);
  }
  check_accuracy_goal(build, arguments);
}

}  // namespace nngen
