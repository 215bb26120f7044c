#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

// Cycle counts are exact, so any change to one shows here. Lower a figure when a change earns it.
// tests/demo_figures.py guards those of YOLOv3-tiny.
namespace nngen::testing {
namespace {

Hardware small_hardware() {
  Hardware hardware = cramped_hardware(16, 16, 128);
  hardware.bank_words = 256;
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

TEST(Cycles, InvertedResidual) { expect_cycles(inverted_residual(), 36'347); }

TEST(Cycles, StemWithPools) { expect_cycles(stem_with_pools(), 7'186); }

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

}  // namespace
}  // namespace nngen::testing
