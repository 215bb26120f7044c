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

// Without arguments, one seeded synthetic frame.
std::vector<CodeFrame> read_input_codes(const Design& design, const std::vector<std::string>& arguments) {
  constexpr uint32_t seed = 0;  // Synthetic calibration starts at 1.
  const std::vector<ModelInput> inputs = model_inputs(design.graph, design.images);
  if (arguments.empty()) return {quantize_inputs(design.graph, synthetic_frame(inputs, seed))};
  const FrameSource frames = open_data(inputs, arguments).frames;
  std::vector<CodeFrame> codes;
  InputSpans spans;
  for (size_t index = 0; index < frames.size(); ++index) {
    const Frame frame = frames[index];
    spans.add(frame);
    codes.push_back(quantize_inputs(design.graph, frame));
  }
  warn_of_unsuited_data(spans, design.graph);
  return codes;
}

std::vector<CodeFrame> reference_outputs(const IntegerGraph& graph, const std::vector<CodeFrame>& inputs) {
  std::vector<CodeFrame> outputs;
  outputs.reserve(inputs.size());
  for (const CodeFrame& frame : inputs) {
    show_progress("running the integer reference", static_cast<double>(outputs.size()) / inputs.size());
    outputs.push_back(run_integer(graph, frame));
  }
  return outputs;
}

void write_outputs(const fs::path& folder, const IntegerGraph& graph, const std::vector<CodeFrame>& outputs) {
  OutputFiles files(folder, graph, std::ssize(outputs));
  for (const CodeFrame& frame : outputs) files.append(dequantize_outputs(graph, frame));
  files.publish();
}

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

// No layer is to blame for parameters that are not the design's, and their figures do not go into its report.
void simulate_and_compare(const SimArguments& arguments, const Design& design, bool has_own_parameters) {
  const IntegerGraph& graph = design.graph;
  const std::vector<CodeFrame> inputs = read_input_codes(design, arguments.inputs);
  const std::vector<CodeFrame> expected = reference_outputs(graph, inputs);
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
      first && has_own_parameters ? locate(verilog, design, inputs[first->frame]) : std::nullopt;
  const std::string json = simulation_json(design, simulation, comparison, wrong);
  write_file(folder / "sim.json", json);
  print_result(fmt::format("Wrote {}\n", (folder / "sim.json").string()));
  if (!arguments.stall_seed && has_own_parameters) add_to_report(arguments.folder, "simulation", json);
  if (first) {
    throw CheckError(fmt::format("in frame {}, the first mismatch is {}.{}", first->frame,
                                 mismatch_text(*first),
                                 has_own_parameters ? "\n" + wrong_layer_text(design, wrong) : ""));
  }
}

}  // namespace

void sim_command(const SimArguments& arguments) {
  const FolderLock lock = lock_for_reading(arguments.folder);
  const auto [design, fault] = examine_design(arguments.folder);
  if (fault.empty()) return simulate_and_compare(arguments, design, true);
  print_warning(fault);
  try {
    simulate_and_compare(arguments, design, false);
  } catch (const CheckError& error) {
    throw CheckError(fmt::format("{}.\nWith that file: {}", fault, error.what()));
  }
  throw CheckError(fault);
}

void listing_command(const std::string& folder) {
  const auto [design, fault] = examine_design(folder);
  if (!fault.empty()) print_warning(fault);
  print_result(command_listing(design.program));
}

void synth_command(const std::string& folder) {
  const FolderLock lock = lock_for_reading(folder);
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
