#include "design/port_codes.h"
#include "tests/cosim/rig.h"

namespace nngen::testing {
namespace {

// The offsets are literal: they are what host code for NNgen has in it.
TEST(HostCodeForNNgen, WritesTheGlobalOffsetStartsAndPolls) {
  Rig rig;
  const Program& program = rig.compiled.program;
  const uint32_t bytes = rig.bench.read_register(0x7C), base = rig.memory.allocate("the map", bytes, true);
  const auto at = [&](const Region& region) { return rig.memory.at(base + region.offset, region.bytes); };
  std::ranges::copy(program.parameter_image, at(program.parameters).begin());
  pack_codes(rig.work.inputs[0], 8, program.inputs[0].byte_strides, at(program.inputs[0].region));

  rig.bench.write_register(0x80, base);
  rig.bench.write_register(0x10, 1);
  EXPECT_EQ(rig.bench.read_register(0x14), 1);
  rig.poll_until_idle();
  const CodeTensor& expected = rig.work.expected[0];
  EXPECT_EQ(unpack_codes(expected.shape, 16, program.outputs[0].byte_strides, at(program.outputs[0].region)),
            expected);
}

TEST(HostCodeForNNgen, WritesEachAddressOnItsOwnAndTakesTheInterrupt) {
  Rig rig;
  LoadedProgram loaded(rig.memory, rig.work.graph, rig.compiled.program);
  loaded.set_inputs(rig.work.inputs);
  uint32_t offset = 0x84;
  for (const nngen_region& region : loaded.regions())
    rig.bench.write_register(std::exchange(offset, offset + 4), region.bus_address);
  rig.bench.write_register(0x28, 1);
  rig.bench.write_register(0x10, 1);
  EXPECT_FALSE(rig.bench.irq());
  rig.poll_until_idle();
  EXPECT_EQ(rig.bench.read_register(0x24), 1);
  EXPECT_TRUE(rig.bench.irq());
  EXPECT_EQ(loaded.outputs(), rig.work.expected);
  rig.bench.write_register(0x2C, 1);
  EXPECT_EQ(rig.bench.read_register(0x24), 0);
  EXPECT_FALSE(rig.bench.irq());
}

TEST(OneBitstream, RunsTwoNetworksInTurn) {
  Network net;
  const ValueId x = net.conv(net.max_pool(net.input({1, 5, 13, 9}), 3, 2, 1), 11, 1);
  const Workload other(
      net.with_outputs({net.node(Softmax{1}, {x}), net.node(Reduce{Reduce::Kind::arg_max, {1}}, {x})}));

  Rig rig;
  const Program program = lower_for(other.graph, rig.compiled.hardware, ultra96_dram());
  LoadedProgram first(rig.memory, rig.work.graph, rig.compiled.program),
      second(rig.memory, other.graph, program);
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(rig.runs_right(rig.work, rig.compiled.program, first));
    EXPECT_TRUE(rig.runs_right(other, program, second));
  }
}

}  // namespace
}  // namespace nngen::testing
