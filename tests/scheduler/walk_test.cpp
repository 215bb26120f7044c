#include <gtest/gtest.h>

#include "tests/scheduler/small_kernels.h"

namespace nngen::testing {
namespace {

Walk whole_walk(const KernelGraph& graph) {
  return plan_walk(graph, graph.kernels[0], whole_box(graph.kernels[0]).extent, round_hardware());
}

TEST(Walks, RoundEveryAxisUpToTheArray) {
  const Walk walk = whole_walk(pointwise_kernel(9, 20, 40));
  EXPECT_EQ(walk.groups, 3);  // 16 + 16 + 8 outputs.
  EXPECT_EQ(walk.last_group_size, 8);
  EXPECT_EQ(walk.taps, 3);  // 8 + 8 + 4 inputs.
  EXPECT_EQ(walk.bundles, 5);
  EXPECT_EQ(walk.weight_rows(), 3 * 3);
  EXPECT_EQ(walk.channel_entries(), 3 * 2);
}

TEST(Walks, GoAtThePaceOfTheSlowerOfArrayAndEpilogue) {
  // The epilogue takes 4 cycles for two pixels of two vectors.
  EXPECT_EQ(whole_walk(pointwise_kernel(10, 24, 16)).cycles(), 5 * 4 + command_cycles);
  EXPECT_EQ(whole_walk(pointwise_kernel(10, 56, 16)).cycles(), 5 * 7 + command_cycles);
  EXPECT_EQ(whole_walk(window_kernel(4, 8, 16)).cycles(), 8 * 9 + command_cycles);
}

TEST(Walks, TakeTwiceAsLongForEachWideFactor) {
  KernelGraph graph = pointwise_kernel(10, 56, 16);
  graph.kernels[0].weight_bytes = 2;
  EXPECT_EQ(whole_walk(graph).cycles(), 5 * 14 + command_cycles);
  graph.buffers[0].element_bytes = 2;
  EXPECT_EQ(whole_walk(graph).cycles(), 10 * 14 + command_cycles);
}

}  // namespace
}  // namespace nngen::testing
