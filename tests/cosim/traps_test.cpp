#include "passes/simplify.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"
#include "tests/support/output_sqnr.h"
#include "tests/support/random_graph.h"

// Graphs that compilers tend to get wrong. Co-simulation starts from the integer graph, so it cannot see a
// wrong rewrite or fusion: each result must also be close to that of the float graph as it was written.
namespace nngen::testing {
namespace {

class Traps : public ::testing::Test {
 protected:
  void check(const std::vector<ValueId>& outputs, double least_db = 30) {
    const Graph graph = net.with_outputs(outputs);
    const std::vector<Frame> frames = random_frames(graph, 4, 1);
    const IntegerGraph integers = quantize(simplify(graph), frames);
    for (const double db : output_sqnr_db(graph, integers, frames)) EXPECT_GT(db, least_db);
    EXPECT_TRUE(is_bit_exact(graph, integers, hardware, lower_for(integers, hardware, ultra96_dram())));
  }

  ValueId scalar(const Shape& shape, float value) { return net.constant(shape, value, value); }

  Network net;
  Hardware hardware = cramped_hardware();
};

// The output's step is twice the input's, so every odd code is a tie, at one rounding or the other.
TEST_F(Traps, NegativeTiesRoundUp) {
  const ValueId x = net.input({1, 2000});
  const Graph graph = net.with_outputs({net.node(Binary{Binary::Kind::multiply}, {x, scalar({1, 1}, 3)})});
  const Frame frame = random_frames(graph, 1, 2).front();
  for (const int channel_shift : {0, 1}) {
    IntegerGraph integers = quantized(graph);
    ASSERT_EQ(integers.layers.size(), 1);
    Epilogue& epilogue = std::get<IntegerSum>(integers.layers[0].op).epilogue;
    epilogue.channels = {{.shift = channel_shift}};
    epilogue.output_shift = mix_fraction_bits + 1 - channel_shift;
    epilogue.output_zero_point = 0;
    const Quantization input = integers.inputs[0].parts.at(0).quantization;
    integers.values[integers.inputs[0].value].quantization.zero_point = 0;
    integers.inputs[0].parts[0].quantization.zero_point = 0;
    integers.outputs[0].parts.at(0).quantization = {6 * input.scale, 0};

    const Program program = lower_for(integers, hardware, ultra96_dram());
    const CodeFrame halves = simulate_program(graph, integers, hardware, program).outputs.front();
    const CodeFrame codes = quantize_inputs(integers, frame);
    ASSERT_TRUE(std::ranges::any_of(codes[0].data, [](int code) { return code % 2 == -1; }));
    for (size_t i = 0; i < codes[0].data.size(); ++i) {
      ASSERT_EQ(halves[0].data[i], std::floor(codes[0].data[i] / 2.0 + 0.5)) << codes[0].data[i];
    }
    EXPECT_EQ(halves, run_integer(integers, codes));
    EXPECT_GT(sqnr_db(run_float(graph, frame)[0], dequantize_outputs(integers, halves)[0]), 30);
  }
}

TEST_F(Traps, SevenBySevenPoolsOnFifteenChannels) {
  const ValueId x = net.input({1, 15, 14, 14});
  const Conv average{{.kernel = {7, 7}, .stride = {7, 7}}, 15};
  check({net.max_pool(x, 7, 7), net.node(average, {x, scalar({15, 1, 7, 7}, 1.0F / 49), scalar({15}, 0)})});
}

TEST_F(Traps, APoolOfKernelOneAndStrideTwo) {
  const ValueId x = net.input({1, 5, 9, 8});
  check({net.max_pool(x, 1, 2), net.max_pool(net.conv(x, 6, 3), 1, 2)});
}

TEST_F(Traps, PaddingOnlyAtTheBottomAndRight) {
  const ValueId x = net.input({1, 5, 8, 8});
  const ValueId taller = net.node(Concat{2}, {x, scalar({1, 5, 1, 8}, 0)});
  const ValueId with_zeros = net.node(Concat{3}, {taller, scalar({1, 5, 9, 1}, 0)});
  const Conv conv{{.kernel = {3, 3}, .stride = {2, 2}, .pad_end = {1, 1}}};
  check({net.node(conv, {x, net.constant({6, 5, 3, 3}), net.constant({6})}),
         net.node(MaxPool{{.kernel = {2, 2}, .pad_end = {1, 1}}}, {x}), net.max_pool(with_zeros, 2, 1)});
}

TEST_F(Traps, ALargeGlobalAverage) {
  const ValueId y = net.relu(net.add(net.input({1, 3, 224, 224}), net.constant({1, 3, 1, 1}, 0, 1)));
  check({net.node(Reduce{Reduce::Kind::mean, {2, 3}}, {y})});
}

TEST_F(Traps, AResultThatLooksFusableHasASecondReader) {
  const ValueId x = net.input({1, 4, 6, 6});
  const auto with_second_reader = [&](const auto& follow) {
    const ValueId y = net.conv(x, 4, 3);
    return net.add(follow(y), net.conv(y, 4, 1));
  };
  const ValueId pooled = net.conv(x, 4, 1), viewed = net.conv(x, 4, 1);
  check({with_second_reader([&](ValueId y) { return net.relu(y); }), with_second_reader([&](ValueId y) {
           return net.add(y, net.constant({1, 4, 1, 1}));
         }),
         with_second_reader([&](ValueId y) { return net.add(y, x); }), net.max_pool(pooled, 2, 2), pooled,
         net.relu(net.node(Reshape{{4, 36}}, {viewed})), viewed});
}

TEST_F(Traps, AConcatOfFourUnequalParts) {
  const ValueId x = net.input({1, 3, 5, 7});
  const ValueId y =
      net.node(Concat{1}, {net.conv(x, 1, 1), x, net.relu(net.conv(x, 17, 3)), net.conv(x, 6, 1)});
  check({y, net.conv(y, 5, 3)});
}

TEST_F(Traps, AConcatOfOneTensorTwice) {
  const ValueId y = net.conv(net.input({1, 3, 5, 7}), 5, 3);
  check({net.conv(net.relu(net.node(Concat{1}, {y, y})), 4, 1), net.node(Concat{3}, {y, y})});
}

TEST_F(Traps, AScalarMulBeforeADenseLayer) {
  const ValueId row = net.node(Reshape{{1, 36}}, {net.relu(net.conv(net.input({1, 2, 3, 3}), 4, 3))});
  const ValueId scaled = net.node(Binary{Binary::Kind::multiply}, {scalar({1, 1}, -2.5F), row});
  check({net.node(Reshape{{1, 10}}, {net.conv(net.node(Reshape{{1, 36, 1, 1}}, {scaled}), 10, 1)})});
}

TEST_F(Traps, AReshapeAsTheOutput) {
  const ValueId x = net.input({1, 3, 4, 5});
  check({net.node(Reshape{{1, 120}}, {net.conv(x, 6, 3)}), net.node(Reshape{{10, 6}}, {x})});
}

TEST_F(Traps, TwoTransposesOfDifferentShapes) {
  const ValueId x = net.input({1, 3, 6, 10});
  const Transpose last{{0, 2, 3, 1}};
  const ValueId first = net.node(last, {net.conv(x, 5, 1)});
  check({first, net.node(last, {net.conv(x, 7, 3, 2)}), net.conv(net.node(last, {first}), 4, 1)});
}

// Each block rounds the running sum once more, which costs 20 dB in all.
TEST_F(Traps, AHundredResidualBlocks) {
  ValueId y = net.input({1, 8, 4, 4});
  for (int block = 0; block < 100; ++block) {
    const ValueId branch = net.conv(net.relu(net.conv(y, 8, 3)), 8, 1);
    y = net.add(y, net.node(Binary{Binary::Kind::multiply}, {branch, scalar({1, 1, 1, 1}, 0.1F)}));
  }
  check({y}, 18);
}

class LongAxis : public Traps, public ::testing::WithParamInterface<int64_t> {};

TEST_P(LongAxis, IsWalkedTurnedAndReduced) {
  const int64_t size = GetParam();
  const ValueId x = net.input({1, 2, size});
  const ValueId row = net.node(Reshape{{1, 2, 1, size}}, {x});
  const ValueId scores = net.node(Reshape{{1, 3, size}}, {net.conv(row, 3, 1)});
  check({net.node(Transpose{{0, 2, 1}}, {net.node(Unary{Unary::Kind::sigmoid}, {scores})}),
         net.node(Reduce{Reduce::Kind::max, {2}}, {scores}),
         net.node(Reduce{Reduce::Kind::mean, {2}}, {net.relu(x)})});
}

TEST_P(LongAxis, IsTheInputOfADenseLayer) { check({net.conv(net.input({1, GetParam(), 1, 1}), 3, 1)}); }

TEST_P(LongAxis, IsTheAxisOfASoftmax) {
  const int64_t size = GetParam();
  const ValueId x = net.input({1, size});
  const ValueId peak = scalar({1, 1}, 20), plain = scalar({1, size / 2 - 2}, 0);
  const ValueId peaks = net.node(Concat{1}, {peak, plain, peak, peak, plain, peak});
  check({net.node(Softmax{1}, {net.add(x, peaks)}), net.node(Softmax{1}, {x}),
         net.node(Softmax{1, true}, {x})});
}

INSTANTIATE_TEST_SUITE_P(Traps, LongAxis, ::testing::Values(8'400, 100'000),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace nngen::testing
