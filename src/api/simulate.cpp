#include "sim/simulate.h"

#include <fmt/format.h>

#include "api/design_state.h"
#include "api/frame_files.h"
#include "api/model_runner.h"
#include "base/error.h"
#include "gen/exported_testbench.h"
#include "gen/report.h"
#include "gen/summary.h"
#include "sim/wrong_kernel.h"
#include "tools/host_python.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

// The simulation is given the codes that host parts gave the reference, so they run once a frame.
struct ReferenceFrames {
  std::vector<CodeFrame> inputs, outputs;
  std::vector<HostedFrame> hosted;  // Only with host parts.
};

ReferenceFrames run_reference(const CompiledDesign& design, const ModelRunner& runner,
                              const FrameSource& given, const Diagnostics& diagnostics) {
  constexpr uint32_t seed = 0;  // Synthetic calibration starts at 1.
  const FrameSource frames = given.empty() ? FrameSource(std::vector<Frame>{synthetic_frame(
                                                 model_inputs(design.model(), design.images), seed)})
                                           : given;
  ReferenceFrames reference;
  InputSpans spans;
  for (size_t index = 0; index < frames.size(); ++index) {
    diagnostics.report("running the integer reference", static_cast<double>(index) / frames.size());
    ModelRunner::Run run = runner.in_integers(design.graph, frames[index]);
    if (!given.empty()) spans.add(run.frame.inputs());
    reference.inputs.push_back(std::move(run.input_codes));
    reference.outputs.push_back(std::move(run.output_codes));
    if (runner.has_host_parts()) reference.hosted.push_back(std::move(run.frame));
  }
  warn_of_unsuited_data(spans, design.graph, diagnostics);
  return reference;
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
      data.empty() ? DataSet{} : open_data(model_inputs(design.model(), design.images), data, diagnostics);
  HostClient host = connect_host(options.host);
  host.check_functions(design.host);
  auto [inputs, expected, hosted] =
      run_reference(design, ModelRunner(design.host, host), opened.frames, diagnostics);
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
  OutputGatherer gatherer(options.output, design.model(), std::ssize(inputs));
  for (size_t frame = 0; frame < inputs.size(); ++frame) {
    Frame outputs = dequantize_outputs(graph, simulated.outputs[frame]);
    gatherer.append(hosted.empty() ? std::move(outputs) : hosted[frame].finish(std::move(outputs)));
  }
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
