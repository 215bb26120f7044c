#pragma once

#include "gen/verilog.h"
#include "io/files.h"
#include "reference/integer_reference.h"
#include "sim/host.h"
#include "sim/loaded_program.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {

// A network with one frame and what the reference makes of it.
struct Workload {
  IntegerGraph graph;
  CodeFrame inputs, expected;

  explicit Workload(const Graph& floats)
      : graph(quantized(floats)),
        inputs(quantize_inputs(graph, random_frames(floats, 1, 2).front())),
        expected(run_integer(graph, inputs)) {}
};

inline Graph residual_network() {
  Network net;
  const ValueId x = net.relu(net.conv(net.input({1, 3, 24, 24}), 8, 3));
  return net.with_outputs({net.add(net.conv(x, 8, 3, 1, 8), x)});
}

// One simulated core that lives through several frames, for tests that speak to its registers.
class Rig {
 public:
  explicit Rig(const std::optional<StallOptions>& stalls = {})
      : compiled(size_and_lower(work.graph, load_board("ultra96"),
                                {.name = "rig", .array = ArrayShape{2, 4, 4}, .all_units = true})),
        core(verilated(compiled.hardware, stalls ? stalls->seed : 0)),
        bench(*core, memory, ultra96_dram(), compiled.hardware.axi_width, stalls) {}

  // Through the C driver.
  ::testing::AssertionResult runs_right(const Workload& workload, const Program& program,
                                        LoadedProgram& loaded) {
    loaded.set_inputs(workload.inputs);
    Host(bench, memory).run_frame(program, loaded.regions());
    return loaded.outputs() == workload.expected ? ::testing::AssertionSuccess()
                                                 : ::testing::AssertionFailure() << "the outputs differ";
  }

  void write_addresses(const LoadedProgram& loaded) {
    for (const nngen_region& region : loaded.regions())
      bench.write_register(NNGEN_REG_ADDRESSES + 4 * region.address_register, region.bus_address);
  }

  void poll_until_idle() {
    const int64_t limit = bench.cycle() + 100 * compiled.program.estimated_cycles;
    while (bench.read_register(NNGEN_REG_BUSY) != 0) {
      if (bench.cycle() > limit) throw std::runtime_error("the core stays busy");
    }
  }

  Workload work{residual_network()};
  Lowered compiled;
  Memory memory;
  std::unique_ptr<Core> core;
  Testbench bench;

 private:
  static std::unique_ptr<Core> verilated(const Hardware& hardware, uint32_t seed) {
    const TemporaryFolder folder;
    for (const auto& [name, text] : verilog_files(hardware)) write_file(folder.path() / name, text);
    return verilated_core(folder.path(), hardware.name, {seed});
  }
};

}  // namespace nngen::testing
