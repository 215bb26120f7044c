#include <gtest/gtest.h>

#include "tests/scheduler/small_kernels.h"

namespace nngen::testing {
namespace {

TEST(TilingList, CostsAQuarterOfThePixels) {
  const Tiling tiling = tiling_with(round_tilings(pointwise_kernel(64, 16, 32)), {1, 32, 16, 16});
  EXPECT_EQ(tiling.tiles, 4);
  EXPECT_EQ(tiling.walks, 4);
  EXPECT_EQ(tiling.compute_cycles,
            4 * (2 * 8 * 4 + command_cycles));    // Groups, pairs, cycles of the epilogue.
  EXPECT_EQ(tiling.weight_cycles, 16 * 32 / 16);  // They fit the ring, and load once.
  EXPECT_EQ(tiling.exposed_weight_cycles, 0);
  EXPECT_EQ(tiling.staging[input_stream].slot_bytes, 16 * 16);
  EXPECT_EQ(tiling.staging[output_stream].slot_bytes, 16 * 32);
  EXPECT_EQ(tiling.staging[operand_stream].slot_bytes, 0);
}

TEST(TilingList, ReloadsEitherTheWeightsOrTheInput) {
  // 8 groups of 16 rows are twice the ring.
  const std::vector<Tiling> tilings = round_tilings(pointwise_kernel(64, 128, 128));
  const Extents tile{1, 16, 128, 16};
  constexpr int once = 128 * 128 / 16;
  const Tiling keeps_input = tiling_with(tilings, tile, false),
               keeps_weights = tiling_with(tilings, tile, true);
  EXPECT_EQ(keeps_input.staging[input_stream].transfers, 4);
  EXPECT_EQ(keeps_input.weight_cycles, 4 * once);
  EXPECT_EQ(keeps_weights.staging[input_stream].transfers, 8 * 4);
  EXPECT_EQ(keeps_weights.weight_cycles, once);
}

TEST(TilingList, ExposesTheLoadOfWeightsThatFillTheRing) {
  const Tiling tiling = tiling_with(round_tilings(pointwise_kernel(2, 64 * 8, 16)), {1, 16, 64 * 8, 2});
  EXPECT_EQ(tiling.exposed_weight_cycles, 64 * 128 / 16);
}

TEST(TilingList, SplitsAReductionOnlyIfItMust) {
  for (const Tiling& tiling : round_tilings(pointwise_kernel(64, 16, 32)))
    EXPECT_EQ(tiling.tile[depth_axis], 16);

  const std::vector<Tiling> tilings = round_tilings(pointwise_kernel(100, 1024, 16));
  ASSERT_FALSE(tilings.empty());
  for (const Tiling& tiling : tilings) {
    EXPECT_LE(tiling.tile[depth_axis], 64 * 8);  // The ring.
    EXPECT_LE(tiling.tile[3], 64 / 2);           // The partial sums, at two vectors a pixel.
    EXPECT_EQ(tiling.walk, tiling.tile);
  }
}

TEST(TilingList, PutsReductionsInnermost) {
  const Kernel kernel = window_kernel(8, 4, 16).kernels[0];
  EXPECT_EQ(loop_order(kernel, false), (AxisList{3, 5, select_axis, lane_axis, depth_axis, 4, 6}));
  EXPECT_EQ(loop_order(kernel, true), (AxisList{select_axis, lane_axis, 3, 5, depth_axis, 4, 6}));
}

// The closed formulas, against a visit to every tile, with sizes that nothing divides.
TEST(TilingList, CountsWhatAVisitToEveryTileFinds) {
  for (const KernelGraph& graph :
       {pointwise_kernel(37, 100, 70), window_kernel(17, 5, 21), window_kernel(3, 75, 20)}) {
    const Kernel& kernel = graph.kernels[0];
    const std::vector<Tiling> tilings = round_tilings(graph);
    ASSERT_GT(tilings.size(), 10);
    for (const Tiling& tiling : tilings) {
      SCOPED_TRACE(::testing::PrintToString(tiling.tile));
      const AxisList order = loop_order(kernel, tiling.groups_outermost);
      int64_t tiles = 0, walks = 0, stores = 0, most_input = 0, most_output = 0, most_rows = 0;
      Stripes stored;
      for_each_piece(whole_box(kernel), tiling.tile, order, [&](const Box& tile) {
        ++tiles;
        const Stripes input = footprint(kernel, input_stream, tile, {.fill_gaps = tiling.fill_gaps}).stripes;
        const Stripes output = footprint(kernel, output_stream, tile, {}).stripes;
        stores += output != stored;
        stored = output;
        most_input = std::max(most_input, input.bytes());
        most_output = std::max(most_output, output.bytes());
        for_each_piece(tile, tiling.walk, order, [&](const Box& box) {
          ++walks;
          most_rows =
              std::max(most_rows, plan_walk(graph, kernel, box.extent, round_hardware()).weight_rows());
        });
      });
      EXPECT_EQ(tiling.tiles, tiles);
      EXPECT_EQ(tiling.walks, walks);
      EXPECT_EQ(tiling.staging[output_stream].transfers, stores);
      EXPECT_GE(tiling.staging[input_stream].slot_bytes, most_input);
      EXPECT_EQ(tiling.staging[output_stream].slot_bytes, most_output);
      EXPECT_LE(most_rows, round_hardware().weight_rows);
    }
  }
}

}  // namespace
}  // namespace nngen::testing
