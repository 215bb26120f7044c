#include "scheduler/assign.h"
#include "scheduler/schedule.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

// Each test makes the scheduler take one path, checks that it did, and co-simulates the result.
namespace nngen::testing {
namespace {

class Tilings : public ::testing::Test {
 protected:
  void check(const std::vector<ValueId>& outputs, Precision precision = Precision::int8) {
    const Graph graph = net.with_outputs(outputs);
    schedule = make_schedule(assign_kernels(quantized(graph, precision), hardware, {}), hardware,
                             ultra96_dram(), {});
    EXPECT_TRUE(is_bit_exact(graph, hardware, precision));
  }

  bool is_cut_along(Axis::Role role, size_t kernel = 0) const {
    const std::vector<Axis>& axes = schedule.graph.kernels.at(kernel).axes;
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis].role == role && schedule.tilings[kernel].tiling.tile[axis] < axes[axis].size)
        return true;
    }
    return false;
  }

  size_t kernels() const { return schedule.graph.kernels.size(); }

  Network net;
  Hardware hardware = cramped_hardware();
  Schedule schedule;
};

TEST_F(Tilings, RowsAndColumnsOverlapAtTheirEdges) {
  check({net.conv(net.input({1, 8, 7, 150}), 8, 3)});
  EXPECT_TRUE(is_cut_along(Axis::Role::pixel));
  EXPECT_LT(schedule.tilings[0].tiling.tile[7], 150);
}

TEST_F(Tilings, OutputChannelsBeyondTheBanks) {
  check({net.conv(net.input({1, 4, 2, 2}), 1500, 1)});
  EXPECT_TRUE(is_cut_along(Axis::Role::lane));
}

TEST_F(Tilings, InputChannelsBeyondTheWeightRing) {
  for (const Precision precision : {Precision::int8, Precision::int16}) {
    net = {};
    check({net.conv(net.input({1, 301, 3, 5}), 11, 1)}, precision);
    EXPECT_TRUE(is_cut_along(Axis::Role::depth));
  }
}

TEST_F(Tilings, KernelBeyondTheWeightRing) {
  check({net.conv(net.input({1, 6, 9, 9}), 6, 9, 1, 6)});
  EXPECT_TRUE(is_cut_along(Axis::Role::tap));
}

TEST_F(Tilings, GroupsBeyondTheBanks) {
  check({net.conv(net.input({1, 1200, 2, 2}), 1800, 1, 1, 600)});
  EXPECT_TRUE(is_cut_along(Axis::Role::select));
}

TEST_F(Tilings, SumBeyondTheBanks) {
  check({net.node(Reduce{Reduce::Kind::mean, {2, 3}}, {net.input({1, 3, 90, 90})})});
  EXPECT_TRUE(is_cut_along(Axis::Role::depth) || is_cut_along(Axis::Role::tap));
}

TEST_F(Tilings, MaximumBeyondTheBanksRunsInStages) {
  check({net.node(Reduce{Reduce::Kind::max, {1}}, {net.input({2, 5003})})});
  EXPECT_GT(kernels(), 2);
}

TEST_F(Tilings, FewChannelsFoldAndThePoolIsFused) {
  check({net.max_pool(net.relu(net.conv(net.input({1, 2, 21, 23}), 9, 3)), 2, 2)});
  EXPECT_EQ(kernels(), 1);
  EXPECT_EQ(schedule.graph.kernels[0].axes[depth_axis].size, 6);
}

TEST_F(Tilings, ALargePoolRunsAlongRowsThenColumns) {
  check({net.max_pool(net.input({1, 15, 12, 12}), 7, 1, 3)});
  EXPECT_EQ(kernels(), 2);
}

TEST_F(Tilings, SmallTensorsStayOnChipAndLargeOnesDoNot) {
  check({net.conv(net.relu(net.conv(net.input({1, 4, 4, 4}), 8, 1)), 4, 3)});
  EXPECT_EQ(schedule.temporaries_bytes, 0);
  net = {};
  check({net.conv(net.relu(net.conv(net.input({1, 4, 32, 32}), 8, 1)), 4, 3)});
  EXPECT_EQ(schedule.temporaries_bytes, 8 * 32 * 32);
}

TEST_F(Tilings, ProducersWriteStraightIntoAConcat) {
  const ValueId x = net.input({1, 4, 9, 9});
  check({net.node(Concat{1}, {net.conv(x, 3, 1), net.conv(x, 5, 3)})});
  EXPECT_EQ(kernels(), 2);
}

TEST_F(Tilings, ATileOfNothingButPadding) {
  const Window window{.kernel = {1, 1}, .pad_begin = {40, 0}, .pad_end = {40, 0}};
  check({net.node(Conv{window}, {net.input({1, 4, 2, 30}), net.constant({8, 4, 1, 1}), net.constant({8})})});
  EXPECT_LT(schedule.tilings[0].tiling.tile[4], 20);
}

TEST_F(Tilings, ComputedMatricesPassThroughTheWeightRing) {
  for (const Precision precision : {Precision::int8, Precision::w8a16}) {
    net = {};
    check({net.node(MatMul{}, {net.input({2, 5, 150}), net.input({2, 150, 7})})}, precision);
    EXPECT_TRUE(is_cut_along(Axis::Role::depth, kernels() - 1));
  }
}

TEST_F(Tilings, ASliceOfAHugeTableStaysWithinTheBoard) {
  const Graph graph =
      net.with_outputs({net.node(Slice{{0, 5}, {1, 1}, {200'000, 80}}, {net.input({200'000, 85})})});
  const IntegerGraph integers = quantized(graph);
  const Board board = load_board("ultra96");
  const Lowered compiled = size_and_lower(integers, board);
  EXPECT_LE(compiled.hardware.activation_bytes(), board.budget.bram36 * 4096);
  EXPECT_TRUE(is_bit_exact(graph, integers, compiled.hardware, compiled.program));
}

TEST_F(Tilings, TheComparisonSeesOneWrongWeight) {
  const Graph graph = net.with_outputs({net.conv(net.input({1, 4, 4, 4}), 8, 1)});
  IntegerGraph integers = quantized(graph);
  const Program program = lower_for(integers, hardware, ultra96_dram());
  auto& conv = std::get<IntegerConv>(integers.layers[0].op);
  CodeTensor weights = *conv.weights;
  weights.data[0] += weights.data[0] > 0 ? -1 : 1;
  conv.weights = std::make_shared<const CodeTensor>(weights);
  EXPECT_FALSE(is_bit_exact(graph, integers, hardware, program));
}

}  // namespace
}  // namespace nngen::testing
