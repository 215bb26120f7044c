// The commands that examine a design's hardware: sim, synth and commands.
#include <fmt/format.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/frame_files.h"
#include "design/folder.h"
#include "gen/command_listing.h"
#include "gen/exported_testbench.h"
#include "gen/report.h"
#include "gen/report_page.h"
#include "gen/summary.h"
#include "io/files.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

void export_testbench(const SimArguments& arguments, const Design& design,
                      const std::vector<CodeFrame>& inputs, const std::vector<CodeFrame>& expected) {
  const fs::path folder = arguments.export_folder;
  const DesignFiles files = exported_testbench(
      design, read_verilog_sources(fs::path(arguments.folder) / design_path::verilog), inputs, expected);
  for (const auto& file : files) {
    if (fs::exists(folder / file.first) && !fs::exists(folder / "expected.hex")) {
      refuse("'{}' is in the way, and is no file of an earlier export; give --export a new folder",
             (folder / file.first).string());
    }
  }
  for (const auto& [path, text] : files) write_file(folder / path, text);
  print_result(
      fmt::format("Wrote {}, whose first lines say how to run it\n", (folder / "testbench.v").string()));
}

// A design that may only be read is still worth measuring.
void add_to_report(const fs::path& design, const char* key, const std::string& measurement) {
  try {
    const TemporaryFolder staging(design);
    for (const auto& [path, text] :
         report_files_with(read_file(design / design_path::report), key, measurement)) {
      write_file(staging.path() / path, text);
      fs::rename(staging.path() / path, design / path);
    }
  } catch (const InputError& error) {
    print_warning(fmt::format("the report is left without these figures: {}", error.what()));
  }
}

std::optional<WrongLayer> locate(const fs::path& verilog, const Design& design, const CodeFrame& frame) {
  try {
    return first_wrong_layer(verilog, design, frame, show_progress);
  } catch (const std::runtime_error& error) {
    print_warning(fmt::format("the search for the first wrong layer failed: {}", error.what()));
    return std::nullopt;
  }
}

std::string mismatch_text(const Mismatch& mismatch) {
  return fmt::format("{}[{}], where the hardware gave the code {} and the integer reference {}",
                     mismatch.output, fmt::join(mismatch.index, ", "), mismatch.actual, mismatch.expected);
}

std::string wrong_layer_text(const Design& design, const std::optional<WrongLayer>& wrong) {
  if (!wrong) return "No layer goes wrong when they run one at a time";
  const LayerPlan& layer = design.program.layers[wrong->layer];
  return fmt::format("The first wrong layer is {}, the {} of {}: {}", wrong->layer, layer.kind,
                     fmt::join(layer.sources.empty() ? std::vector{layer.name} : layer.sources, ", "),
                     mismatch_text(wrong->element));
}

}  // namespace

void sim_command(const SimArguments& arguments) {
  const Design design = load_design(arguments.folder);
  const IntegerGraph& graph = design.graph;
  const std::vector<CodeFrame> inputs = read_input_codes(design, arguments.inputs);
  const std::vector<CodeFrame> expected =
      map_frames("running the integer reference", inputs,
                 [&](const CodeFrame& frame) { return run_integer(graph, frame); });
  if (!arguments.export_folder.empty()) export_testbench(arguments, design, inputs, expected);

  // An earlier verdict must not outlive a simulation that ends in an error.
  const fs::path folder = result_folder(arguments.folder, arguments.output_folder);
  fs::create_directories(folder);
  fs::remove(folder / "sim.json");
  const fs::path verilog = fs::path(arguments.folder) / design_path::verilog;
  const Simulation simulation =
      simulate(verilog, design.hardware, design.board.dram, graph, design.program, inputs,
               {.stall_seed = arguments.stall_seed, .trace = arguments.trace, .progress = show_progress});

  const Comparison comparison = compare_outputs(graph, expected, simulation.outputs);
  const std::optional<Mismatch>& first = comparison.first;
  print_verdict(simulation_summary(design, simulation, comparison));
  write_outputs(folder, graph, simulation.outputs);
  const std::optional<WrongLayer> wrong =
      first ? locate(verilog, design, inputs[first->frame]) : std::nullopt;
  const std::string json = simulation_json(design, simulation, comparison, wrong);
  write_file(folder / "sim.json", json);
  print_result(fmt::format("Wrote {}\n", (folder / "sim.json").string()));
  if (!arguments.stall_seed) add_to_report(arguments.folder, "simulation", json);
  if (first) {
    throw CheckError(fmt::format("in frame {}, the first mismatch is {}.\n{}", first->frame,
                                 mismatch_text(*first), wrong_layer_text(design, wrong)));
  }
}

void listing_command(const std::string& folder) {
  print_result(command_listing(load_design(folder).program));
}

void synth_command(const std::string& folder) {
  const Design design = load_design(folder);
  const Synthesis synthesis = synthesize(fs::path(folder) / design_path::verilog, design.hardware.name,
                                         design.board.yosys_family, show_progress);
  const fs::path file = fs::path(folder) / design_path::synthesis;
  const std::string json = synthesis_json(design, synthesis);
  write_file(file, json);
  add_to_report(folder, "synthesis", json);
  print_verdict(fmt::format("{}Wrote {}\n", synthesis_summary(design, synthesis), file.string()));
  if (const std::string over = excess(resources_of(synthesis), design.board.capacity); !over.empty()) {
    throw CheckError(fmt::format(
        "the design takes {}; build with a smaller --array, or a lower budget in the board file", over));
  }
  if (const std::string over = excess(resources_of(synthesis), design.board.budget); !over.empty()) {
    print_warning(fmt::format("the design is over the board's budget, with {}", over));
  }
}

}  // namespace nngen
