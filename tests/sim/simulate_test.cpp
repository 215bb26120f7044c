#include "sim/simulate.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <future>
#include <numeric>

#include "axi/ports.h"
#include "base/error.h"
#include "io/files.h"
#include "sim/host.h"
#include "sim/loaded_program.h"
#include "sim/simulator_cache.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr DramTiming copier_timing{13.2, 64, 64, 36, 8};
constexpr uint8_t copier_id = 7;

// A design that copies one beat, so that these tests depend on neither the compiler nor the accelerator.
struct Copier {
  explicit Copier(int axi_width = 128) : hardware{.name = "copier", .axi_width = axi_width} {
    const int bytes = axi_width / 8;
    write_file(folder / "copier.v", verilog());
    graph.values = {{"x", {bytes}}, {"y", {bytes}}};
    graph.inputs = {{{"x", 0}}};
    graph.outputs = {{{"y", 1}}};
    program.parameter_image = {'N', 'N', 'G', 'N', 1, 0, 0, 0, copier_id, 0, 0, 0, 0, 0, 0, 0};
    program.outputs = {{{1, 0, bytes}, {1}}};
    program.inputs = {{{2, 64, bytes}, {1}}};
    program.parameters = {3, 128, 16};
    program.layers = {{.name = "read"}, {.name = "write"}};
    program.estimated_cycles = 100;
  }

  std::string verilog() const {
    std::string ports;
    for (const TopPort& port : top_ports(hardware)) {
      ports +=
          fmt::format("{}\n{} wire [{}:0] {}", ports.empty() ? "" : ",",
                      port.direction == PortDirection::input ? "input" : "output", port.bits - 1, port.name);
    }
    return fmt::format("module copier({});\nlocalparam AXI_BYTES = {}, ID = {};\n{}endmodule\n", ports,
                       hardware.axi_width / 8, copier_id,
                       read_file(NNGEN_SOURCE_DIR "/tests/sim/copier_body.vh"));
  }

  CodeFrame frame(int16_t first) const {
    CodeTensor codes{graph.values[0].shape, std::vector<int16_t>(hardware.axi_width / 8)};
    std::iota(codes.data.begin(), codes.data.end(), first);
    return {codes};
  }

  SimulatedFrames run(const std::vector<CodeFrame>& frames, const TestbenchOptions& options = {}) const {
    return simulate(folder, hardware, copier_timing, graph, program, frames, options);
  }

  TemporaryFolder temporary;
  std::filesystem::path folder = temporary.path() / "my design's $(hdl)";
  Hardware hardware;
  IntegerGraph graph;
  Program program;
};

// Each test that uses it restores the variable, so that the others keep the shared cache.
class PrivateCache {
 public:
  PrivateCache() { setenv("NNGEN_CACHE_DIR", path_.c_str(), 1); }
  ~PrivateCache() { setenv("NNGEN_CACHE_DIR", shared_.c_str(), 1); }
  auto entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

 private:
  std::filesystem::path shared_ = cache_folder();
  TemporaryFolder temporary_;
  std::filesystem::path path_ = temporary_.path() / "a cache";
};

TEST(Simulate, CarriesFramesThroughEveryBusWidth) {
  for (const int width : {32, 64, 128}) {
    const Copier copier(width);
    const std::vector<CodeFrame> frames = {copier.frame(-3), copier.frame(100)};
    const SimulatedFrames simulation = copier.run(frames);
    EXPECT_EQ(simulation.outputs, frames);
    EXPECT_EQ(simulation.read_bytes, width / 8);
    EXPECT_EQ(simulation.write_bytes, width / 8);
  }
}

TEST(Simulate, CountsCyclesFromTheStartWriteToTheInterrupt) {
  const Copier copier;
  const SimulatedFrames simulation = copier.run({copier.frame(0), copier.frame(1)});
  // The read's address, its latency, the rest of its line's time, the write's latency, the interrupt.
  constexpr int cycles = 1 + 64 + 4 + 36 + 1;
  EXPECT_THAT(simulation.cycles, ::testing::ElementsAre(cycles, cycles));
  ASSERT_EQ(simulation.layers.size(), 2);
  EXPECT_EQ(simulation.layers[0].cycles + simulation.layers[1].cycles, cycles - 1);
  EXPECT_NEAR(simulation.layers[0].cycles, 65, 4);
  EXPECT_EQ(simulation.layers[0].load_wait, 65);
  EXPECT_EQ(simulation.layers[1].load_wait, 0);
}

TEST(Simulate, StallsChangeTheTimeButNotTheResult) {
  const Copier copier;
  const std::vector<CodeFrame> frames(50, copier.frame(5));
  const SimulatedFrames stalled = copier.run(frames, {.stall_seed = 1});
  EXPECT_EQ(stalled.outputs, frames);
  EXPECT_NE(stalled.cycles, copier.run(frames).cycles);
  EXPECT_EQ(stalled.cycles, copier.run(frames, {.stall_seed = 1}).cycles);
}

TEST(Simulate, UnwrittenOutputsHoldNewGarbageEachFrame) {
  Copier copier;
  copier.graph.values[1].shape = {32};
  copier.program.outputs[0].region.bytes = 32;
  const SimulatedFrames simulation = copier.run({copier.frame(0), copier.frame(0)});
  EXPECT_NE(simulation.outputs[0], simulation.outputs[1]);
}

TEST(Simulate, ReportsAHangWithItsLayer) {
  const Copier copier;
  EXPECT_THAT([&] { copier.run({copier.frame(0x55)}); },
              ThrowsMessage<CheckError>(::testing::AllOf(HasSubstr("hangs"), HasSubstr("layer 1 'write'"))));
}

TEST(Simulate, ReportsAStrayWrite) {
  Copier copier;
  copier.program.outputs[0].region.bytes = 15;
  EXPECT_THAT([&] { copier.run({copier.frame(0)}); },
              ThrowsMessage<CheckError>(HasSubstr("output 'y' + 15")));
}

TEST(Simulate, RefusesParametersForOtherHardware) {
  Copier copier;
  copier.program.parameter_image[15] = 1;
  EXPECT_THAT([&] { copier.run({copier.frame(0)}); }, ThrowsMessage<CheckError>(HasSubstr("other hardware")));
}

TEST(Simulate, ReportsABusErrorWithItsAddressAndGoesOn) {
  const Copier copier;
  Memory memory;
  LoadedProgram loaded(memory, copier.graph, copier.program);
  const auto core = verilated_core(copier.folder, "copier");
  Testbench bench(*core, memory, copier_timing, 128);
  Host host(bench, memory);
  loaded.set_inputs(copier.frame(1));
  bench.dram().fail_at(loaded.regions()[2].bus_address);
  EXPECT_THAT([&] { host.run_frame(copier.program, loaded.regions()); },
              ThrowsMessage<CheckError>(
                  ::testing::AllOf(HasSubstr("read with an error"), HasSubstr("input 'x' + 0"))));
  bench.dram().fail_at(std::nullopt);
  loaded.set_inputs(copier.frame(2));
  host.run_frame(copier.program, loaded.regions());
  EXPECT_EQ(loaded.outputs(), copier.frame(2));
}

TEST(Simulate, RegistersStartWithSeededRandomContents) {
  const Copier copier;
  const auto first_value = [&](uint32_t seed) {
    Memory memory;
    const auto core = verilated_core(copier.folder, "copier", {.seed = seed});
    return Testbench(*core, memory, copier_timing, 128).read_register(0x100);
  };
  EXPECT_EQ(first_value(1), first_value(1));
  EXPECT_NE(first_value(1), first_value(2));
}

TEST(Simulate, WritesWaveforms) {
  const Copier copier;
  const auto vcd = copier.folder / "wave.vcd", fst = copier.folder / "wave.fst";
  copier.run({copier.frame(0)}, {.trace = vcd});
  EXPECT_THAT(read_file(vcd), ::testing::AllOf(HasSubstr("maxi_araddr"), HasSubstr("\n#200\n")));
  copier.run({copier.frame(0)}, {.trace = fst});
  EXPECT_THAT(read_file(fst), HasSubstr("fstWriter"));
}

TEST(Simulate, ShowsVerilatorsErrors) {
  const Copier copier;
  write_file(copier.folder / "broken.v", "module broken(;\n");
  EXPECT_THAT([&] { copier.run({}); }, ThrowsMessage<CheckError>(HasSubstr("broken.v:1")));
}

TEST(SimulatorCache, TwoRunsAtOnceLeaveOneSimulatorWhichTheNextRunReuses) {
  const PrivateCache cache;
  const Copier copier;
  const std::vector<CodeFrame> frames = {copier.frame(1)};
  auto other = std::async(std::launch::async, [&] {
    return compiled_simulator(read_verilog_sources(copier.folder), "copier", TraceFormat::none, {});
  });
  EXPECT_EQ(copier.run(frames).outputs, frames);
  EXPECT_TRUE(std::filesystem::exists(other.get()));
  EXPECT_EQ(cache.entries(), 2);  // With Verilator's run-time code.

  std::vector<std::string> labels;
  copier.run(frames, {.progress = [&](std::string_view label, double) { labels.emplace_back(label); }});
  EXPECT_THAT(labels, ::testing::AllOf(::testing::Not(::testing::IsEmpty()), ::testing::Each("Simulating")));
}

}  // namespace
}  // namespace nngen
