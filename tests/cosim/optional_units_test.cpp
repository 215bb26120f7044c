#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

// What each optional unit gains in the emitted Verilog. None may change a result.
namespace nngen::testing {
namespace {

Hardware with_every_unit() {
  Hardware hardware = large_board_hardware();
  hardware.bank_words = 2048;
  hardware.weight_rows = 512;
  return hardware;
}

double gain_of(bool Optimisations::*optimisation, const Graph& graph) {
  const Hardware hardware = with_every_unit();
  const IntegerGraph integers = quantized(graph);
  Optimisations without;
  without.*optimisation = false;
  std::vector<double> cycles;
  for (const Optimisations& optimisations : {without, Optimisations()}) {
    const Program program = lower_for(integers, hardware, load_board("kv260").dram, optimisations);
    EXPECT_TRUE(is_bit_exact(graph, integers, hardware, program));
    cycles.push_back(
        static_cast<double>(simulate_program(graph, integers, hardware, program).cycles.front()));
  }
  return cycles[0] / cycles[1];
}

template <typename Layer>
Graph six_times(const Shape& shape, Layer layer) {
  Network net;
  ValueId x = net.input(shape);
  for (int count = 0; count < 6; ++count) x = layer(net, x);
  return net.with_outputs({net.conv(x, 1, 1, 4)});
}

TEST(OptionalUnits, StacksMakeTwoDepthwiseRowsFromTwelveTaps) {
  const Graph graph =
      six_times({1, 32, 21, 21}, [](Network& net, ValueId x) { return net.relu(net.conv(x, 32, 3, 1, 32)); });
  EXPECT_GT(gain_of(&Optimisations::stacks, graph), 1.3);
}

TEST(OptionalUnits, StacksTakeAGainForEachChannel) {
  const Graph graph = six_times({1, 32, 21, 21}, [](Network& net, ValueId x) {
    const ValueId gains = net.input({1, 32, 1, 1});
    return net.node(Binary{Binary::Kind::multiply}, {net.conv(x, 32, 3, 1, 32), gains});
  });
  EXPECT_GT(gain_of(&Optimisations::stacks, graph), 1.3);
}

TEST(OptionalUnits, AConvolutionOfFewFiltersFillsTheOutputs) {
  const Graph graph =
      six_times({1, 16, 24, 24}, [](Network& net, ValueId x) { return net.relu(net.conv(x, 16, 3)); });
  EXPECT_GT(gain_of(&Optimisations::widen_convs, graph), 1.35);
}

TEST(OptionalUnits, TheWideEpilogueSpeedsShallowLayersAndPools) {
  const Graph pools = six_times({1, 32, 20, 20}, [](Network& net, ValueId x) {
    return net.max_pool(net.relu(net.conv(x, 32, 1)), 3, 1, 1);
  });
  EXPECT_GT(gain_of(&Optimisations::wide_epilogue, pools), 1.7);
}

TEST(OptionalUnits, WeightsWithAZeroPointTakeOnePass) {
  for (const int64_t groups : {1, 32}) {
    Graph graph = six_times({1, 32, 16, 16},
                            [&](Network& net, ValueId x) { return net.relu(net.conv(x, 32, 3, 1, groups)); });
    std::mt19937 random(1);
    give_weights_zero_points(graph, random);
    EXPECT_GT(gain_of(&Optimisations::weight_offsets, graph), 1.7) << groups;
  }
}

}  // namespace
}  // namespace nngen::testing
