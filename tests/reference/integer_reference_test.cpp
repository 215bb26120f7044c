#include "reference/integer_reference.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "base/error.h"

namespace nngen {
namespace {

CodeTensor random_codes(const Shape& shape, int low, int high) {
  std::mt19937 random(element_count(shape));
  CodeTensor tensor{shape, std::vector<int16_t>(element_count(shape))};
  for (int16_t& code : tensor.data) code = std::uniform_int_distribution(low, high)(random);
  return tensor;
}

CodeTensor run_one_layer(const IntegerOperator& op, const CodeFrame& inputs, const Shape& output,
                         int bits = 8) {
  IntegerGraph graph{.layers = {{op}}};
  for (const CodeTensor& input : inputs) {
    const auto value = static_cast<ValueId>(graph.values.size());
    graph.values.push_back({"x", input.shape, bits, {1, -7}});
    graph.inputs.push_back({{"x", value}});
    graph.layers[0].inputs.push_back(value);
  }
  graph.layers[0].output = static_cast<ValueId>(graph.values.size());
  graph.values.push_back({"y", output, 16});
  graph.outputs.push_back({{"y", graph.layers[0].output}});
  return run_integer(graph, inputs)[0];
}

Epilogue wide_epilogue(std::vector<ChannelScale> channels) {
  return {.channels = std::move(channels), .low = INT16_MIN, .high = INT16_MAX};
}

}  // namespace

TEST(IntegerReference, ConvolutionMatchesPlainLoops) {
  const CodeTensor x = random_codes({1, 4, 5, 6}, -128, 127), weights = random_codes({2, 2, 2, 3}, -127, 127);
  const CodeTensor residual = random_codes({1, 1, 3, 6}, -128, 127);
  IntegerConv op{{{2, 3}, {2, 1}, {1, 1}, {1, 0}, {0, 2}},
                 2,
                 8,
                 std::make_shared<CodeTensor>(weights),
                 wide_epilogue({{5, 3, 4}, {-9, -5, 5}})};
  op.epilogue.mix = Mix::add;
  op.epilogue.operand_multiplier = 70000;
  const CodeTensor y = run_one_layer(op, {x, residual}, {1, 2, 3, 6});
  for (int at = 0; at < 36; ++at) {
    const int filter = at / 18;
    int64_t sum = 0;
    for (int tap = 0; tap < 12; ++tap) {
      const int channel = 2 * filter + tap / 6, row = at / 6 % 3 * 2 + tap / 3 % 2 - 1,
                column = at % 6 + tap % 3;
      sum += weights.data[filter * 12 + tap] *
             (row < 0 || column > 5 ? -7 : x.data[channel * 30 + row * 6 + column]);
    }
    EXPECT_EQ(y.data[at], op.epilogue.apply(sum, op.epilogue.channels[filter], residual.data[at % 18])) << at;
  }
}

// The bias cancels the exact sum, so that a single lost bit shows.
TEST(IntegerReference, LongSumsAreExact) {
  for (const int bits : {8, 16}) {
    const int top = bits == 8 ? 127 : 32639;
    const CodeTensor x = random_codes({1, 9001, 1, 1}, top - 20, top);
    const int64_t sum = std::inner_product(x.data.begin(), x.data.end(), x.data.begin(), int64_t{0});
    const IntegerConv op{{}, 1, bits, std::make_shared<CodeTensor>(x), wide_epilogue({{3 - sum, 1, 0}})};
    EXPECT_EQ(run_one_layer(op, {x}, {1, 1, 1, 1}, bits).data[0], 3);
  }
}

TEST(IntegerReference, MatrixProductMatchesPlainLoops) {
  const CodeTensor a = random_codes({2, 3, 5}, -32768, 32767), b = random_codes({2, 5, 4}, -127, 127);
  const CodeTensor y = run_one_layer(IntegerMatMul{wide_epilogue({{0, 1, 10}})}, {a, b}, {2, 3, 4}, 16);
  for (int at = 0; at < 24; ++at) {
    int64_t sum = 0;
    for (int k = 0; k < 5; ++k) sum += a.data[at / 4 * 5 + k] * b.data[at / 12 * 20 + k * 4 + at % 4];
    EXPECT_EQ(y.data[at], rounding_shift(sum, 10)) << at;
  }
}

TEST(IntegerReference, SumsBroadcastAndScaleAlongAnyAxis) {
  IntegerSum op{{0}, wide_epilogue({{0, 1, 0}, {1, 10, 0}})};
  op.epilogue.channel_axis = 2;
  const CodeTensor y = run_one_layer(op, {{{2, 2, 1}, {1, 2, 30, 40}}}, {1, 2, 2});
  EXPECT_EQ(y.data, (std::vector<int16_t>{31, 320, 42, 430}));
}

TEST(IntegerReference, APoolPadsWithItsCode) {
  const Window window{.kernel{1, 2}, .pad_end{0, 1}};
  const CodeTensor x{{1, 1, 1, 2}, {-50, -60}};
  EXPECT_EQ(run_one_layer(IntegerMaxPool{window}, {x}, x.shape).data, (std::vector<int16_t>{-50, -60}));
  EXPECT_EQ(run_one_layer(IntegerMaxPool{window, -7}, {x}, x.shape).data, (std::vector<int16_t>{-50, -7}));
}

TEST(IntegerReference, InputsRoundTiesUpAndSaturate) {
  const IntegerGraph graph{{{"x", {4}}}, {}, {{{"x", 0}, {{{0}, {4}, {0.5, 1}}}}}};
  EXPECT_EQ(quantize_inputs(graph, {{{4}, {-1.25F, 1.25F, 1e9F, -INFINITY}}})[0].data,
            (std::vector<int16_t>{-1, 4, 127, -128}));
  EXPECT_THROW(quantize_inputs(graph, {{{4}, {0, 0, 0, NAN}}}), InputError);
  EXPECT_THROW(quantize_inputs(graph, {{{1}, {0}}}), InputError);
}

TEST(IntegerReference, EachPartOfAnOutputHasItsScale) {
  const IntegerGraph graph{.values = {{"y", {2, 2}}},
                           .outputs = {{{"y", 0}, {{{0, 0}, {2, 1}, {1, 0}}, {{0, 1}, {2, 1}, {10, 1}}}}}};
  EXPECT_EQ(dequantize_outputs(graph, {{{2, 2}, {1, 2, 3, 4}}})[0].data, (std::vector<float>{1, 10, 3, 30}));
}

}  // namespace nngen
