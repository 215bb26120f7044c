#include "sim/simulate.h"

#include <fmt/format.h>

#include "api/design_state.h"
#include "api/frame_files.h"
#include "base/error.h"
#include "gen/exported_testbench.h"
#include "gen/report.h"
#include "gen/summary.h"
#include "reference/integer_reference.h"
#include "sim/wrong_kernel.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

std::vector<CodeFrame> read_input_codes(const CompiledDesign& design, const FrameSource& frames,
                                        const Diagnostics& diagnostics) {
  constexpr uint32_t seed = 0;  // Synthetic calibration starts at 1.
  if (frames.empty())
    return {quantize_inputs(design.graph, synthetic_frame(model_inputs(design.graph, design.images), seed))};
  std::vector<CodeFrame> codes;
  InputSpans spans;
  for (size_t index = 0; index < frames.size(); ++index) {
    const Frame frame = frames[index];
    spans.add(frame);
    codes.push_back(quantize_inputs(design.graph, frame));
  }
  warn_of_unsuited_data(spans, design.graph, diagnostics);
  return codes;
}

std::vector<CodeFrame> reference_outputs(const IntegerGraph& graph, const std::vector<CodeFrame>& inputs,
                                         const Diagnostics& diagnostics) {
  std::vector<CodeFrame> outputs;
  outputs.reserve(inputs.size());
  for (const CodeFrame& frame : inputs) {
    diagnostics.report("running the integer reference", static_cast<double>(outputs.size()) / inputs.size());
    outputs.push_back(run_integer(graph, frame));
  }
  return outputs;
}

// Returns what was written.
std::string write_testbench(const fs::path& folder, const DesignFiles& files) {
  for (const auto& file : files) {
    if (fs::exists(folder / file.first) && !fs::exists(folder / "expected.hex")) {
      refuse("'{}' is in the way, and is no file of an earlier export; give `testbench` a new folder",
             (folder / file.first).string());
    }
  }
  for (const auto& [path, text] : files) write_file(folder / path, text);
  return fmt::format("{}, whose first lines say how to run it", (folder / "testbench.v").string());
}

std::optional<WrongKernel> locate(const fs::path& verilog, const CompiledDesign& design,
                                  const CodeFrame& frame, const Diagnostics& diagnostics) {
  try {
    return first_wrong_kernel(verilog, design, frame, diagnostics.progress);
  } catch (const std::runtime_error& error) {
    diagnostics.warn(fmt::format("the search for the first wrong layer failed: {}", error.what()));
    return std::nullopt;
  }
}

std::string mismatch_text(const Mismatch& mismatch) {
  return fmt::format("{}[{}], where the hardware gave the code {} and the integer reference {}",
                     mismatch.output, fmt::join(mismatch.index, ", "), mismatch.actual, mismatch.expected);
}

std::string wrong_kernel_text(const CompiledDesign& design, const std::optional<WrongKernel>& wrong) {
  if (!wrong) return "No layer goes wrong when they run one at a time";
  const KernelPlan& layer = design.program.layers[wrong->kernel];
  return fmt::format("The first wrong layer is {}, the {} of {}: {}", wrong->kernel, layer.kind,
                     fmt::join(layer.sources.empty() ? std::vector{layer.name} : layer.sources, ", "),
                     mismatch_text(wrong->element));
}

// No layer is to blame for parameters that are not the design's, and their figures do not go into its report.
Simulation simulate_and_compare(const DesignState& state, const Data& data, const SimulationOptions& options,
                                const Diagnostics& diagnostics) {
  DesignInUse in_use(state, diagnostics);
  const CompiledDesign& design = state.compiled;
  const IntegerGraph& graph = design.graph;
  const fs::path verilog = in_use.verilog_folder();
  const bool has_own_parameters = state.fault.empty();
  const DataSet opened =
      data.empty() ? DataSet{} : open_data(model_inputs(graph, design.images), data, diagnostics);
  const std::vector<CodeFrame> inputs = read_input_codes(design, opened.frames, diagnostics);
  const std::vector<CodeFrame> expected = reference_outputs(graph, inputs, diagnostics);
  Simulation result;
  if (!options.testbench.empty())
    result.written.push_back(write_testbench(
        options.testbench, exported_testbench(design, read_verilog_sources(verilog), inputs, expected)));

  // An earlier verdict must not outlive a simulation that ends in an error.
  const fs::path json_file = options.output / "sim.json";
  if (!options.output.empty()) {
    make_folders(options.output);
    fs::remove(json_file);
  }
  const SimulatedFrames simulated =
      simulate(verilog, design.hardware, design.board.dram, graph, design.program, inputs,
               {.stall_seed = options.stall_seed, .trace = options.trace, .progress = diagnostics.progress});
  OutputGatherer gatherer(options.output, graph, std::ssize(inputs));
  for (const CodeFrame& frame : simulated.outputs) gatherer.append(dequantize_outputs(graph, frame));
  std::move(gatherer).publish(result, opened.pictures);

  const Comparison comparison = compare_outputs(graph, expected, simulated.outputs);
  const std::optional<Mismatch>& first = comparison.first;
  const std::optional<WrongKernel> wrong =
      first && has_own_parameters ? locate(verilog, design, inputs[first->frame], diagnostics) : std::nullopt;
  result.cycles = simulated.cycles;
  result.mismatches = comparison.mismatches;
  result.summary = simulation_summary(design, simulated, comparison);
  result.json = simulation_json(design, simulated, comparison, wrong);
  if (!options.output.empty()) {
    write_file(json_file, result.json);
    result.written.push_back(json_file.string());
  }
  if (!options.stall_seed && has_own_parameters) in_use.add_to_report("simulation", result.json);
  if (first) {
    result.failure =
        fmt::format("in frame {}, the first mismatch is {}.{}", first->frame, mismatch_text(*first),
                    has_own_parameters ? "\n" + wrong_kernel_text(design, wrong) : "");
  }
  return result;
}

}  // namespace

Simulation Design::simulate(const Data& data, const SimulationOptions& options,
                            const Diagnostics& diagnostics) const {
  const std::string& fault = state_->fault;
  if (fault.empty()) return simulate_and_compare(*state_, data, options, diagnostics);
  diagnostics.warn(fault);
  const auto blame = [&](const std::string& failure) {
    return failure.empty() ? fault : fmt::format("{}.\nWith that file: {}", fault, failure);
  };
  try {
    Simulation result = simulate_and_compare(*state_, data, options, diagnostics);
    result.failure = blame(result.failure);
    return result;
  } catch (const CheckError& error) {
    throw CheckError(blame(error.what()));
  }
}

}  // namespace nngen
