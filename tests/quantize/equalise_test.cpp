#include <gtest/gtest.h>

#include "quantize/calibrated.h"
#include "reference/float_reference.h"
#include "tests/quantize/network.h"

namespace nngen::testing {
namespace {

// Channel 0 is 50 times as strong as the others until a depthwise convolution evens them out.
OneInputNetwork lopsided(const Unary& activation) {
  OneInputNetwork net;
  FloatTensor weights = random_tensor({8, 8, 1, 1}, net.random),
              evening = random_tensor({8, 1, 1, 1}, net.random, 1, 2);
  for (int i = 0; i < 8; ++i) weights.data[i] *= 50;
  evening.data[0] /= 50;
  const ValueId strong =
      net.graph.add_node(Conv{}, {net.x, net.graph.add_constant(weights), net.constant({8})});
  net.output(net.graph.add_node(
      Conv{.groups = 8},
      {net.apply(activation, strong), net.graph.add_constant(evening), net.constant({8}, 0, 0)}));
  return net;
}

// A tensor that is also an output must keep its values, so it cannot be equalised.
double benefit_db(const OneInputNetwork& net) {
  OneInputNetwork pinned = net;
  pinned.output(net.graph.nodes[1].output);
  const std::vector<double> ratios = output_sqnr_db(pinned.graph, pinned.quantized(), pinned.frames());
  EXPECT_GT(ratios[1], 35);
  return net.worst_sqnr() - ratios[0];
}

TEST(Equalise, CarriesAGainThroughReluInTheWeights) {
  const OneInputNetwork net = lopsided(relu);
  EXPECT_GT(benefit_db(net), 15);
  EXPECT_EQ(std::get<IntegerConv>(net.quantized().layers[0].op).epilogue.mix, Mix::none);
}

TEST(Equalise, MultipliesAfterAnyOtherFunctionWithoutANewLayer) {
  const OneInputNetwork net = lopsided({Unary::Kind::softplus});
  EXPECT_GT(benefit_db(net), 10);
  EXPECT_EQ(net.quantized().layers.size(), 2);
}

TEST(Equalise, KeepsTheFloatMeaning) {
  for (const Unary& activation : {relu, Unary{Unary::Kind::clip, 0, 6}, Unary{Unary::Kind::elu, 1}}) {
    const OneInputNetwork net = lopsided(activation);
    const Graph equalised = calibrate_network(net.graph, net.frames(), {}).decomposition.graph;
    EXPECT_GT(sqnr_db(run_float(net.graph, net.frames()[0])[0], run_float(equalised, net.frames()[0])[0]),
              100);
  }
}

TEST(Equalise, SplitsAGateSoThatAFaintChannelEscapesTheTable) {
  OneInputNetwork net;
  FloatTensor weights = random_tensor({8, 8, 1, 1}, net.random), evening{{8, 1, 1, 1}, std::vector(8, 30.0F)};
  for (int i = 0; i < 64; ++i) weights.data[i] *= i < 8 ? 30.0F : 0.01F;
  evening.data[0] = 0.01F;
  const ValueId x =
      net.graph.add_node(Conv{}, {net.x, net.graph.add_constant(weights), net.constant({8}, 0, 0)});
  const ValueId silu = net.apply(Binary::Kind::multiply, x, net.apply(Unary{Unary::Kind::sigmoid}, x));
  net.output(net.graph.add_node(Conv{.groups = 8},
                                {silu, net.graph.add_constant(evening), net.constant({8}, 0, 0)}));
  const IntegerGraph split =
      quantize(net.graph, net.frames(), {.precision = Precision::int16, .table_sqnr_db = 100});
  EXPECT_EQ(split.layers.size(), 3);
  EXPECT_GT(output_sqnr_db(net.graph, split, net.frames())[0], net.worst_sqnr(Precision::int16) + 15);
}

TEST(Equalise, DoesWithoutAUnitThatTheHardwareLacks) {
  const OneInputNetwork net = lopsided({Unary::Kind::softplus});
  const auto layer = quantize(net.graph, net.frames(), {.units = {.tables = true}}).layers[0];
  const Epilogue& epilogue = std::get<IntegerConv>(layer.op).epilogue;
  EXPECT_EQ(epilogue.mix, Mix::none);
  EXPECT_EQ(epilogue.table->spacing, Table::Spacing::uniform);
}

}  // namespace
}  // namespace nngen::testing
