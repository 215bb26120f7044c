#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "base/integers.h"
#include "reference/integer_reference.h"
#include "tests/quantize/network.h"

namespace nngen::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void expect_fields_fit(const Epilogue& epilogue) {
  for (const ChannelScale& channel : epilogue.channels) {
    EXPECT_TRUE(fits_signed(channel.bias, bias_bits) && fits_signed(channel.multiplier, multiplier_bits));
    EXPECT_TRUE(channel.shift >= 0 && channel.shift <= max_channel_shift);
  }
  for (const auto& [base, slope] : epilogue.table.value_or(Table{}).segments) {
    EXPECT_TRUE(fits_signed(base, 16) && fits_signed(base + slope, 16));
  }
  EXPECT_TRUE(fits_signed(epilogue.operand_multiplier, operand_multiplier_bits));
  EXPECT_TRUE(epilogue.output_shift >= 0 && epilogue.output_shift <= max_output_shift);
}

// Only a filter that came quantized may hold a few bytes of -128.
void expect_legal_weights(const IntegerConv& conv, bool came_quantized) {
  const std::vector<int16_t>& weights = conv.weights->data;
  const int64_t length = std::ssize(weights) / conv.weights->shape[0];
  const int most_lowest = came_quantized ? QuantizeOptions{}.most_lowest_weights : 0;
  const auto is_lowest = [](int weight) { return std::abs(weight) == 128; };
  for (auto filter = weights.begin(); filter != weights.end(); filter += length) {
    EXPECT_LE(std::count_if(filter, filter + length, is_lowest), most_lowest);
    EXPECT_TRUE(std::all_of(filter, filter + length,
                            [&](int weight) { return is_lowest(weight) || WeightBytes(weight).is_legal(); }));
  }
}

void expect_hardware_can_run(const IntegerGraph& graph, const Frame& frame, bool came_quantized = false) {
  std::vector<CodeTensor> codes(graph.values.size());
  run_integer(graph, quantize_inputs(graph, frame), [&](ValueId value, const CodeTensor& tensor) {
    const auto [low, high] = std::ranges::minmax(tensor.data);
    EXPECT_TRUE(fits_signed(low, graph.values[value].bits) && fits_signed(high, graph.values[value].bits));
    codes[value] = tensor;
  });
  const auto is_legal = [](int weight) { return WeightBytes(weight).is_legal(); };
  for (const Layer& layer : graph.layers) {
    if (const auto* conv = std::get_if<IntegerConv>(&layer.op)) {
      expect_fields_fit(conv->epilogue);
      expect_legal_weights(*conv, came_quantized);
    } else if (const auto* product = std::get_if<IntegerMatMul>(&layer.op)) {
      expect_fields_fit(product->epilogue);
      EXPECT_EQ(graph.values[layer.inputs[1]].bits, 8);
      EXPECT_TRUE(std::ranges::all_of(codes[layer.inputs[1]].data, is_legal));
    } else if (const auto* sum = std::get_if<IntegerSum>(&layer.op)) {
      expect_fields_fit(sum->epilogue);
    } else if (!std::holds_alternative<Reduce>(layer.op)) {
      for (const ValueId input : layer.inputs)
        EXPECT_EQ(graph.values[input].bits, graph.values[layer.output].bits);
    }
  }
}

// Any rounding flips some results of these by a whole unit.
bool jumps(const Node& node) {
  const auto* unary = std::get_if<Unary>(&node.op);
  const auto* reduce = std::get_if<Reduce>(&node.op);
  return (unary && (unary->kind == Unary::Kind::floor || unary->kind == Unary::Kind::ceil)) ||
         (reduce && (reduce->kind == Reduce::Kind::arg_max || reduce->kind == Reduce::Kind::arg_min));
}

bool has_quantized_weights(const Node& node) {
  const auto* conv = std::get_if<Conv>(&node.op);
  return conv != nullptr && conv->quantized_weights;
}

// Its steps are those of 8 bits, whatever the precision around it.
bool rounds_to_eight_bits(const Node& node) {
  const std::optional<Grid> grid = grid_of(node.op);
  return grid && grid->bits == 8;
}

constexpr double least_int8_db = 26;

void expect_random_graphs_reach(Precision precision, double least_db, double median_db) {
  std::vector<double> all;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Graph graph = random_graph(seed);
    const std::vector<Frame> frames = random_frames(graph, 3, seed);
    const IntegerGraph quantized = quantize(graph, frames, {precision});
    expect_hardware_can_run(quantized, random_frames(graph, 1, seed + 1)[0],
                            std::ranges::any_of(graph.nodes, has_quantized_weights));
    if (std::ranges::any_of(graph.nodes, jumps)) continue;
    const std::vector<double> ratios = output_sqnr_db(graph, quantized, frames);
    const Frame actual =
        dequantize_outputs(quantized, run_integer(quantized, quantize_inputs(quantized, frames[0])));
    for (size_t output = 0; output < ratios.size(); ++output) {
      if (ratios[output] == -INFINITY) {  // No signal, as from a LogSoftmax of one element.
        EXPECT_THAT(actual[output].data, ::testing::Each(::testing::FloatNear(0, 1e-3F)));
      } else {
        EXPECT_GT(ratios[output],
                  std::ranges::any_of(graph.nodes, rounds_to_eight_bits) ? least_int8_db : least_db);
        all.push_back(ratios[output]);
      }
    }
  }
  std::ranges::sort(all);
  EXPECT_GT(all[all.size() / 2], median_db);
}

}  // namespace

// Its scale is so fine that the table's origin would not fit the bias.
TEST(Quantize, AFaintFilterBeforeATableStaysRightAtSixteenBits) {
  OneInputNetwork net;
  FloatTensor weights = random_tensor({2, 8, 1, 1}, net.random);
  for (int i = 0; i < 8; ++i) weights.data[i] /= 3000;
  const ValueId sums =
      net.graph.add_node(Conv{}, {net.x, net.graph.add_constant(weights), net.constant({2}, 0, 0)});
  net.output(net.apply(Unary{Unary::Kind::softplus}, sums));
  EXPECT_GT(net.worst_sqnr(Precision::int16), 65);
}

TEST(Quantize, RandomGraphsInInt8) { expect_random_graphs_reach(Precision::int8, least_int8_db, 40); }
TEST(Quantize, RandomGraphsInW8A16) { expect_random_graphs_reach(Precision::w8a16, 30, 45); }
TEST(Quantize, RandomGraphsInInt16) { expect_random_graphs_reach(Precision::int16, 35, 70); }

TEST(Quantize, DeadChannelsAndHugeBiasesKeepTheirValues) {
  OneInputNetwork net({1, 1, 4, 4});
  const ValueId weights = net.graph.add_constant({{4, 1, 1, 1}, {0, 0, 1e-30F, 1}});
  net.output(net.graph.add_node(Conv{}, {net.x, weights, net.graph.add_constant({{4}, {0, 3, -5, 0}})}));
  for (const Precision precision : {Precision::int8, Precision::int16}) {
    expect_hardware_can_run(net.quantized(precision), net.frames()[0]);
    EXPECT_GT(net.worst_sqnr(precision), 55);
  }
}

TEST(Quantize, ATensorThatIsAlwaysZeroWorks) {
  OneInputNetwork net;
  net.output(net.conv(net.apply(relu, net.apply(Binary::Kind::add, net.x, net.scalar(-5)))));
  EXPECT_GT(net.worst_sqnr(), 70);
}

TEST(Quantize, SoftmaxHoldsForInputsUnlikeTheCalibration) {
  OneInputNetwork net({1, 1000});
  net.output(net.apply(Softmax{1}, net.x));
  FloatTensor confident{{1, 1000}, std::vector<float>(1000)};
  const FloatTensor flat = confident;
  confident.data[7] = 20;
  const IntegerGraph graph = quantize(net.graph, std::vector<Frame>{{confident}});
  // Half a step of the logits is 0.06 %, and a segment of the reciprocal errs by 0.05 %: 59 dB together.
  EXPECT_GT(output_sqnr_db(net.graph, graph, {{confident}})[0], 58);
  EXPECT_GT(output_sqnr_db(net.graph, graph, {{flat}})[0], 35);
}

TEST(Quantize, AnIndexIsItsOwnCode) {
  OneInputNetwork net({1, 4});
  net.output(net.apply(Reduce{Reduce::Kind::arg_max, {1}}, net.x));
  const IntegerGraph graph = net.quantized();
  const CodeFrame codes = run_integer(graph, quantize_inputs(graph, {{{1, 4}, {0, 0.1F, 0.5F, -1}}}));
  EXPECT_EQ(dequantize_outputs(graph, codes)[0].data[0], 2);
}

TEST(Quantize, RefusesWhatIsNotFiniteByName) {
  OneInputNetwork net({1, 2});
  net.output(net.apply(Unary{Unary::Kind::log}, net.x));
  net.graph.values.back().name = "logarithm";
  EXPECT_THAT([&] { net.quantized(); }, ThrowsMessage<InputError>(HasSubstr("'logarithm'")));
  const Frame good{{{1, 2}, {1, 1}}}, bad{{{1, 2}, {1, NAN}}};
  const auto calibrate_badly = [&] { quantize(net.graph, std::vector{good, bad}); };
  EXPECT_THAT(calibrate_badly, ThrowsMessage<InputError>(HasSubstr("frame 2 of input 'x'")));
  net.output(net.apply(Binary::Kind::add, net.x, net.graph.add_constant({{1, 2}, {1, INFINITY}}, "offsets")));
  EXPECT_THAT([&] { net.quantized(); }, ThrowsMessage<InputError>(HasSubstr("'offsets'")));
}

TEST(Accuracy, ATenthOfTheAmplitudeIsTwentyDecibels) {
  EXPECT_NEAR(sqnr_db({{2}, {10, -10}}, {{2}, {11, -9}}), 20, 1e-9);
  EXPECT_EQ(sqnr_db({{1}, {0}}, {{1}, {0}}), INFINITY);
}

}  // namespace nngen::testing
