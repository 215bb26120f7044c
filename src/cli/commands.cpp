#include "cli/commands.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "cli/interruption.h"
#include "io/folder_lock.h"
#include "nngen/error.h"

namespace nngen {
namespace {

const Diagnostics on_console{show_progress, print_warning, [](const std::function<void()>& work) {
                               const auto gate = put_off_interruption();
                               work();
                             }};

// Keeps builds out of the folder from the loading to the end of the command.
struct HeldDesign {
  explicit HeldDesign(const std::filesystem::path& folder)
      : lock(folder, FolderLock::Use::read, [] { on_console.report(FolderLock::waiting_notice); }),
        design(Design::load(folder, on_console)) {}

  FolderLock lock;
  Design design;
};

void fail_if_any(const std::string& failure) {
  if (!failure.empty()) throw CheckError(failure);
}

void print_written(const Results& results) {
  constexpr size_t most_rows = 20;  // The file has them all.
  for (const auto& [input, files] : results.pictures) {
    print_result(fmt::format("Rows of '{}'\n", input));
    for (size_t row = 0; row < std::min(files.size(), most_rows); ++row)
      print_result(fmt::format("  {:2}  {}\n", row, files[row].string()));
    if (files.size() > most_rows) print_result(fmt::format("  and {} more\n", files.size() - most_rows));
  }
  for (const std::string& what : results.written) print_result("Wrote " + what + "\n");
}

std::filesystem::path result_folder(const FrameArguments& arguments) {
  using std::filesystem::path;
  return arguments.output_folder.empty() ? path(arguments.folder) / "out" : path(arguments.output_folder);
}

}  // namespace

void build_command(const BuildArguments& arguments) {
  const std::filesystem::path model = arguments.model;
  const std::filesystem::path own = std::filesystem::is_directory(model) ? model : model.stem();
  const std::filesystem::path folder = arguments.folder.empty() ? own.string() : arguments.folder;
  Design design = compile({model}, parsed_options(arguments), on_console);
  design.write(folder, on_console);
  print_verdict(design.verdict());
  if (arguments.verbose) print_result("\n" + design.tables());
  print_result(
      fmt::format("\nWrote the design to {}; its schedule, RAMs, register map and memory map are in {}{}\n",
                  folder.string(), (folder / "report.html").string(),
                  arguments.verbose ? "" : ", or here with --verbose"));
  fail_if_any(design.shortfall());
}

void analyze_command(const BuildArguments& arguments) {
  if (arguments.sweep) {
    const TradeOffs found = sweep({arguments.model}, parsed_options(arguments), on_console);
    print_result(arguments.as_json ? found.json : found.table);
    return fail_if_any(found.shortfall);
  }
  const Analysis analysis = analyze({arguments.model}, parsed_options(arguments), on_console);
  if (arguments.as_json) {
    print_result(analysis.report);
  } else {
    print_verdict(analysis.verdict);
    if (arguments.verbose) print_result("\n" + analysis.tables);
  }
  fail_if_any(analysis.shortfall);
}

void run_command(const RunArguments& arguments) {
  const RunOptions options{arguments.in_float, result_folder(arguments), arguments.dump, arguments.host};
  print_written(HeldDesign(arguments.folder).design.run(data_at(arguments.inputs), options, on_console));
}

void evaluate_command(const EvaluateArguments& arguments) {
  const auto labels = arguments.labels.empty() ? std::nullopt : std::optional(Feed{arguments.labels});
  const Evaluation evaluation =
      HeldDesign(arguments.folder)
          .design.evaluate(data_at(arguments.inputs), labels, on_console, arguments.host);
  arguments.as_json ? print_result(evaluation.json) : print_verdict(evaluation.summary);
}

void sim_command(const SimArguments& arguments) {
  const SimulationOptions options{result_folder(arguments), arguments.stall_seed, arguments.trace,
                                  arguments.export_folder, arguments.host};
  const Simulation simulation =
      HeldDesign(arguments.folder).design.simulate(data_at(arguments.inputs), options, on_console);
  print_verdict(simulation.summary);
  print_written(simulation);
  fail_if_any(simulation.failure);
}

void synth_command(const SynthArguments& arguments) {
  const std::filesystem::path folder = arguments.folder;
  const SynthesisCount count = HeldDesign(folder).design.synthesize(on_console, arguments.options);
  print_verdict(fmt::format("{}Wrote {}\n", count.summary, (folder / "synth.json").string()));
  fail_if_any(count.failure);
}

void listing_command(const std::string& folder) {
  print_result(HeldDesign(folder).design.commands(on_console));
}

}  // namespace nngen
