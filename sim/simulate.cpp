#include "sim/simulate.h"

#include "sim/call_replay.h"
#include "sim/host.h"
#include "sim/loaded_program.h"

namespace nngen {

SimulatedFrames simulate(const std::filesystem::path& verilog_folder, const Hardware& hardware,
                         const DramTiming& dram, const IntegerGraph& graph, const Program& program,
                         const std::vector<CodeFrame>& frames, const TestbenchOptions& options) {
  const uint32_t seed = options.stall_seed.value_or(0);
  std::optional<StallOptions> stalls;
  if (options.stall_seed) stalls = StallOptions{.seed = seed};

  Memory memory;
  LoadedProgram loaded(memory, graph, program, seed);
  const auto core = verilated_core(verilog_folder, hardware.name, {seed, options.trace, options.progress});
  Testbench bench(*core, memory, dram, hardware.axi_width, stalls);
  if (!graph.calls.empty()) bench.expect_host_calls();
  Host host(bench, memory);

  SimulatedFrames simulation;
  const auto report = [&](double fraction_of_frame) {
    if (options.progress)
      options.progress("Simulating", (simulation.cycles.size() + fraction_of_frame) / frames.size());
  };
  for (const CodeFrame& frame : frames) {
    loaded.set_inputs(frame);
    CallReplay calls(graph, loaded, frame);
    host.on_call = [&](uint32_t opcode) { calls.answer(opcode); };
    FrameRun run = host.run_frame(program, loaded.regions(), report);
    calls.check_end();
    report(1);
    simulation.outputs.push_back(loaded.outputs());
    simulation.cycles.push_back(run.cycles);
    simulation.read_bytes = run.read_bytes;
    simulation.write_bytes = run.write_bytes;
    simulation.layers = std::move(run.layers);
  }
  return simulation;
}

}  // namespace nngen
