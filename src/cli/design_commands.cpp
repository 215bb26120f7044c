// The commands that work from a design folder: run, sim and synth.
#include <fmt/format.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "design/folder.h"
#include "design/frames.h"
#include "gen/exported_testbench.h"
#include "gen/report.h"
#include "gen/summary.h"
#include "io/files.h"
#include "io/npy.h"
#include "ops/shape_rules.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t random_frame_seed = 0;  // Synthetic calibration starts at 1.

template <typename Item, typename Function>
auto map_frames(const char* step, const std::vector<Item>& frames, Function function) {
  std::vector<decltype(function(frames[0]))> results;
  results.reserve(frames.size());
  for (const Item& frame : frames) {
    if (step != nullptr) show_progress(step, static_cast<double>(results.size()) / frames.size());
    results.push_back(function(frame));
  }
  return results;
}

std::vector<CodeFrame> input_codes(const IntegerGraph& graph, const std::vector<Frame>& frames) {
  return map_frames(nullptr, frames, [&](const Frame& frame) { return quantize_inputs(graph, frame); });
}

std::vector<CodeFrame> reference_codes(const IntegerGraph& graph, const std::vector<CodeFrame>& inputs) {
  return map_frames("running the integer reference", inputs,
                    [&](const CodeFrame& frame) { return run_integer(graph, frame); });
}

std::vector<Frame> output_values(const IntegerGraph& graph, const std::vector<CodeFrame>& outputs) {
  return map_frames(nullptr, outputs,
                    [&](const CodeFrame& frame) { return dequantize_outputs(graph, frame); });
}

// For the integer graph, which clips what it was not calibrated for.
std::vector<Frame> read_checked_frames(const Design& design, const std::vector<std::string>& arguments) {
  std::vector<Frame> frames = read_frames(model_inputs(design.graph, design.images), arguments);
  for (const std::string& warning : range_warnings(design.graph, frames)) print_warning(warning);
  return frames;
}

fs::path result_folder(const std::string& design_folder, const std::string& given) {
  return given.empty() ? fs::path(design_folder) / "out" : fs::path(given);
}

void write_outputs(const fs::path& folder, const IntegerGraph& graph, const std::vector<Frame>& outputs) {
  const std::vector<std::string> names = output_file_names(graph);
  for (size_t i = 0; i < names.size(); ++i) {
    const FloatTensor tensor = in_model_terms(concatenate_frames(outputs, i), graph.outputs[i]);
    write_npy(folder / names[i], tensor, graph.outputs[i].type);
    print_result(fmt::format("Wrote {} ({})\n", (folder / names[i]).string(), shape_text(tensor.shape)));
  }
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

}  // namespace

void run_command(const RunArguments& arguments) {
  const Design design = load_design(arguments.folder);
  const IntegerGraph& graph = design.graph;
  std::vector<Frame> outputs;
  if (arguments.in_float) {
    const Graph model = load_float_graph(arguments.folder, design);
    outputs = map_frames("running the float model",
                         read_frames(model_inputs(model, design.images), arguments.inputs),
                         [&](const Frame& frame) { return run_float(model, frame); });
  } else {
    const std::vector<CodeFrame> inputs = input_codes(graph, read_checked_frames(design, arguments.inputs));
    outputs = output_values(graph, reference_codes(graph, inputs));
  }
  write_outputs(result_folder(arguments.folder, arguments.output_folder), graph, outputs);
}

void sim_command(const SimArguments& arguments) {
  const Design design = load_design(arguments.folder);
  const IntegerGraph& graph = design.graph;
  const std::vector<CodeFrame> inputs = input_codes(
      graph, arguments.inputs.empty()
                 ? std::vector<Frame>{synthetic_frame(model_inputs(graph, design.images), random_frame_seed)}
                 : read_checked_frames(design, arguments.inputs));
  const std::vector<CodeFrame> expected = reference_codes(graph, inputs);
  if (!arguments.export_folder.empty()) export_testbench(arguments, design, inputs, expected);

  // An earlier verdict must not outlive a simulation that ends in an error.
  const fs::path folder = result_folder(arguments.folder, arguments.output_folder);
  fs::create_directories(folder);
  fs::remove(folder / "sim.json");
  const Simulation simulation =
      simulate(fs::path(arguments.folder) / design_path::verilog, design.hardware, design.board.dram, graph,
               design.program, inputs,
               {.stall_seed = arguments.stall_seed, .trace = arguments.trace, .progress = show_progress});

  const Comparison comparison = compare_outputs(graph, expected, simulation.outputs);
  print_result(simulation_summary(design, simulation, comparison));
  write_outputs(folder, graph, output_values(graph, simulation.outputs));
  write_file(folder / "sim.json", simulation_json(design, simulation, comparison));
  print_result(fmt::format("Wrote {}\n", (folder / "sim.json").string()));
  if (const auto& first = comparison.first) {
    throw CheckError(fmt::format(
        "the first mismatch is {}[{}] in frame {}: the hardware gave the code {}, and the integer reference "
        "{}",
        first->output, fmt::join(first->index, ", "), first->frame, first->actual, first->expected));
  }
}

void synth_command(const std::string& folder) {
  const Design design = load_design(folder);
  const Synthesis synthesis = synthesize(fs::path(folder) / design_path::verilog, design.hardware.name,
                                         design.board.yosys_family, show_progress);
  const fs::path file = fs::path(folder) / design_path::synthesis;
  write_file(file, synthesis_json(design, synthesis));
  print_result(fmt::format("{}Wrote {}\n", synthesis_summary(design, synthesis), file.string()));
  if (const std::string over = excess(resources_of(synthesis), design.board.capacity); !over.empty()) {
    throw CheckError(fmt::format(
        "the design takes {}; build with a smaller --array, or a lower budget in the board file", over));
  }
  if (const std::string over = excess(resources_of(synthesis), design.board.budget); !over.empty()) {
    print_warning(fmt::format("the design is over the board's budget, with {}", over));
  }
}

}  // namespace nngen
