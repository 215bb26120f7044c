#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

// Cycle counts are exact, so any change to one shows here. Lower a figure when a change earns it.
// tests/demo_figures.py guards those of YOLOv3-tiny.
namespace nngen::testing {
namespace {

Hardware small_hardware() {
  Hardware hardware = cramped_hardware(16, 16, 128);
  hardware.bank_words = 256;
  hardware.weight_offsets = false;
  return hardware;
}

void expect_cycles(const Graph& graph, int64_t expected) {
  const IntegerGraph integers = quantized(graph);
  const Program program = lower_for(integers, small_hardware(), ultra96_dram());
  const int64_t cycles = simulate_program(graph, integers, small_hardware(), program).cycles.front();
  EXPECT_EQ(cycles, expected);
  EXPECT_NEAR(program.estimated_cycles, cycles, 0.05 * cycles);
}

Graph inverted_residual() {
  Network net;
  const ValueId x = net.input({1, 16, 28, 28});
  return net.with_outputs(
      {net.add(x, net.conv(net.relu(net.conv(net.relu(net.conv(x, 64, 1)), 64, 3, 1, 64)), 16, 1))});
}

Graph stem_with_pools() {
  Network net;
  const ValueId stem = net.max_pool(net.relu(net.conv(net.input({1, 3, 32, 32}), 16, 3)), 2, 2);
  const ValueId hidden = net.relu(net.conv(stem, 16, 3));
  return net.with_outputs({net.conv(net.node(Concat{1}, {hidden, net.max_pool(hidden, 5, 1, 2)}), 16, 1)});
}

TEST(Cycles, InvertedResidual) { expect_cycles(inverted_residual(), 34'973); }

TEST(Cycles, StemWithPools) { expect_cycles(stem_with_pools(), 7'116); }

TEST(Cycles, EachOptimisationSavesSomeAndChangesNoResult) {
  const Graph graph = stem_with_pools();
  const IntegerGraph integers = quantized(graph);
  const auto run = [&](const Optimisations& optimisations) {
    return simulate_program(graph, integers, small_hardware(),
                            lower_for(integers, small_hardware(), ultra96_dram(), optimisations));
  };
  const SimulatedFrames with_all = run({});
  for (const auto field :
       {&Optimisations::keep_on_chip, &Optimisations::concat_in_place, &Optimisations::fuse_pools,
        &Optimisations::split_pools, &Optimisations::fold_kernel_rows, &Optimisations::overlap}) {
    Optimisations optimisations;
    optimisations.*field = false;
    const SimulatedFrames without = run(optimisations);
    EXPECT_GT(without.cycles.front(), with_all.cycles.front());
    EXPECT_EQ(without.outputs, with_all.outputs);
  }
}

TEST(Cycles, AnIndexAlongAnAxisTooLongToTurnIsStillFound) {
  Network net;
  const Graph graph =
      net.with_outputs({net.node(Reduce{Reduce::Kind::arg_max, {3}}, {net.input({1, 1, 16, 2000})})});
  const IntegerGraph integers = quantized(graph);
  const auto run = [&](const Optimisations& optimisations) {
    return simulate_program(graph, integers, small_hardware(),
                            lower_for(integers, small_hardware(), ultra96_dram(), optimisations))
        .outputs;
  };
  EXPECT_EQ(run({}), run({.row_operations = false}));
}

TEST(Cycles, BandsKeepAWideTensorOnChip) {
  Network net;
  const ValueId wide = net.relu(net.conv(net.input({1, 8, 192, 16}), 32, 1));
  const Graph graph = net.with_outputs({net.conv(net.relu(net.conv(wide, 32, 3, 2, 32)), 8, 1)});
  const IntegerGraph integers = quantized(graph);
  const Hardware hardware = small_hardware();
  DramTiming slow_dram = ultra96_dram();
  slow_dram.bytes_per_cycle = 4;
  const Program banded = lower_for(integers, hardware, slow_dram);
  const Program plain = lower_for(integers, hardware, slow_dram, {.bands = false});
  EXPECT_GE(plain.temporaries.bytes, 32 * 192 * 16);
  EXPECT_LT(banded.temporaries.bytes, 32 * 192 * 16 / 2);
  EXPECT_EQ(banded.macs, plain.macs);
  EXPECT_LT(banded.estimated_cycles, plain.estimated_cycles);
  const SimulatedFrames with = simulate_program(graph, integers, hardware, banded);
  const SimulatedFrames without = simulate_program(graph, integers, hardware, plain);
  EXPECT_EQ(with.outputs, without.outputs);
  EXPECT_LT(with.write_bytes, without.write_bytes / 2);
}

TEST(Cycles, BandsReachAcrossANearestResize) {
  Network net;
  const ValueId small =
      net.node(Reshape{{1, 32, 48, 1, 8, 1}}, {net.relu(net.conv(net.input({1, 8, 48, 8}), 32, 1))});
  const ValueId large = net.node(Reshape{{1, 32, 96, 16}}, {net.node(Expand{{1, 32, 48, 2, 8, 2}}, {small})});
  const Graph graph = net.with_outputs({net.conv(large, 4, 3, 2)});
  const IntegerGraph integers = quantized(graph);
  DramTiming slow_dram = ultra96_dram();
  slow_dram.bytes_per_cycle = 2;
  const Program program = lower_for(integers, small_hardware(), slow_dram);
  EXPECT_LT(program.temporaries.bytes, 32 * 96 * 16 / 2);
  EXPECT_TRUE(is_bit_exact(graph, integers, small_hardware(), program));
}

TEST(Cycles, AFewRunsOfEqualScalesLoadOnlyThose) {
  Network net;
  Graph graph = net.with_outputs(
      {net.node(Binary{Binary::Kind::multiply},
                {net.max_pool(net.input({1, 4, 600, 2}), 2, 1), net.constant({1, 1, 599, 1})})});
  FloatTensor steps{{1, 1, 599, 1}, std::vector<float>(599, 8)};
  std::fill(steps.data.begin() + 450, steps.data.end(), 16);
  graph.values[graph.nodes.back().inputs[1]].constant = std::make_shared<const FloatTensor>(steps);
  const IntegerGraph integers = quantized(graph);
  const Program program = lower_for(integers, small_hardware(), ultra96_dram());
  for (const KernelPlan& layer : program.layers) EXPECT_LT(layer.weight_bytes, 200);
  EXPECT_TRUE(is_bit_exact(graph, integers, small_hardware(), program));
}

// Between two convolutions, so that the channels are innermost on both sides.
Graph shuffled_channels(int64_t groups, int64_t each) {
  Network net;
  const int64_t channels = groups * each;
  const ValueId x = net.relu(net.conv(net.input({1, 8, 12, 12}), channels, 1));
  const ValueId turned =
      net.node(Transpose{{0, 2, 1, 3, 4}}, {net.node(Reshape{{1, groups, each, 12, 12}}, {x})});
  return net.with_outputs({net.conv(net.node(Reshape{{1, channels, 12, 12}}, {turned}), 8, 3)});
}

TEST(Cycles, TheArrayShufflesChannelsAtAVectorACycle) {
  for (const auto& [groups, each] : {std::pair(2, 29), std::pair(2, 32), std::pair(29, 2)}) {
    const Graph graph = shuffled_channels(groups, each);
    for (const Precision precision : {Precision::int8, Precision::int16}) {
      const IntegerGraph integers = quantized(graph, precision);
      const Hardware hardware = small_hardware();
      const Program with = lower_for(integers, hardware, ultra96_dram());
      const Program without = lower_for(integers, hardware, ultra96_dram(), {.array_shuffles = false});
      const SimulatedFrames fast = simulate_program(graph, integers, hardware, with);
      const SimulatedFrames slow = simulate_program(graph, integers, hardware, without);
      EXPECT_EQ(fast.outputs, slow.outputs);
      EXPECT_LT(fast.cycles.front(), slow.cycles.front()) << groups << " x " << each;
      if (precision == Precision::int16) continue;
      int64_t copying = 0;
      for (const KernelPlan& layer : with.layers) copying += layer.kind == "copy" ? layer.compute_cycles : 0;
      const double vectors = 144.0 * groups * each / hardware.lanes;
      EXPECT_LT(copying, 1.5 * vectors) << groups << " x " << each;
    }
  }
}

}  // namespace
}  // namespace nngen::testing
