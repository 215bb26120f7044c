#include "quantize/widen.h"

#include "quantize/choices/widths.h"
#include "quantize/measuring/layer_accuracy.h"
#include "tests/quantize/network.h"
#include "tests/support/refusal.h"

namespace nngen::testing {
namespace {

using ::testing::ElementsAre;

// Five convolutions. The third adds a large offset, which swamps its result until the fourth takes it off.
class OneNoisyLayer : public ::testing::Test {
 protected:
  static OneInputNetwork make() {
    OneInputNetwork net;
    FloatTensor identity{{8, 8, 1, 1}, std::vector<float>(64)};
    for (size_t i = 0; i < 8; ++i) identity.data[9 * i] = 1;
    ValueId x = net.conv(net.conv(net.x));
    for (const float offset : {300, -300}) {
      x = net.graph.add_node(Conv{}, {x, net.graph.add_constant(identity), net.constant({8}, offset, offset)},
                             {offset > 0 ? "up" : "down"});
    }
    net.output(net.conv(x));
    return net;
  }

  std::vector<std::pair<int, int>> operand_bits(const WidthChoice& widths) const {
    const IntegerGraph graph = encode_network(network, widths).graph;
    std::vector<std::pair<int, int>> bits;
    bits.reserve(graph.layers.size());
    for (const Layer& layer : graph.layers)
      bits.emplace_back(std::get<IntegerConv>(layer.op).weight_bits, graph.values[layer.inputs[0]].bits);
    return bits;
  }
  double sqnr_with(const WidthChoice& widths) const {
    return yardstick.worst_merit_db(encode_network(network, widths).graph);
  }

  const std::pair<int, int> narrow{8, 8}, wide_input{8, 16}, wide{16, 16};
  OneInputNetwork net = make();
  CalibratedNetwork network = calibrate_network(net.graph, net.frames(), {});
  Yardstick yardstick{net.graph, net.frames()};
};

TEST_F(OneNoisyLayer, IsBlamed) {
  const EncodedGraph encoded = encode_network(network, {});
  const Layer* layer = noisiest_layer(network.decomposition.graph, encoded, yardstick, 0);
  ASSERT_NE(layer, nullptr);
  EXPECT_THAT(layer->sources, ElementsAre("up"));
}

TEST_F(OneNoisyLayer, ShowsInTheLayersAfterIt) {
  const std::vector<double> ratios =
      measure_accuracy(network.decomposition.graph, encode_network(network, {}), yardstick).layer_sqnr_db;
  EXPECT_GT(ratios[1], 30);
  EXPECT_LT(ratios[3], 20);
}

TEST_F(OneNoisyLayer, AloneIsWidenedForAModestGoal) {
  ASSERT_LT(sqnr_with({}), 20);
  const WidthChoice widths = widen_until(network, {}, yardstick, 28, {});
  EXPECT_GE(sqnr_with(widths), 28);
  EXPECT_THAT(operand_bits(widths), ElementsAre(narrow, narrow, narrow, wide_input, narrow));
}

TEST_F(OneNoisyLayer, AGoalThatIsMetWidensNothingAndOneOutOfReachEverything) {
  EXPECT_THAT(operand_bits(widen_until(network, {}, yardstick, 0, {})), ::testing::Each(narrow));
  EXPECT_THAT(operand_bits(widen_until(network, {}, yardstick, 200, {})), ::testing::Each(wide));
}

TEST_F(OneNoisyLayer, ANodesOwnPrecisionHoldsInBothDirectionsAndAgainstAuto) {
  const auto with = [&](Precision all, Precision own) {
    return widths_by_node(network.plan, all, {{"down", own}});
  };
  EXPECT_THAT(operand_bits(with(Precision::int8, Precision::int16)),
              ElementsAre(narrow, narrow, narrow, wide, narrow));
  EXPECT_THAT(operand_bits(with(Precision::int16, Precision::int8)),
              ElementsAre(wide, wide, wide, narrow, wide));
  EXPECT_EQ(operand_bits(widen_until(network, with(Precision::int8, Precision::int8), yardstick, 200, {}))[3],
            narrow);
  EXPECT_REFUSAL(widths_by_node(network.plan, Precision::int8, {{"sideways", Precision::int16}}),
                 "'sideways'");
}

}  // namespace
}  // namespace nngen::testing
