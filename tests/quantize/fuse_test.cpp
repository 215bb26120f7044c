#include <gtest/gtest.h>

#include "tests/quantize/network.h"

namespace nngen::testing {

using enum Binary::Kind;

static const Epilogue& conv_epilogue(const Layer& layer) { return std::get<IntegerConv>(layer.op).epilogue; }

TEST(Fuse, ScalesHardSwishResidualAndReluJoinTheConvolution) {
  OneInputNetwork net;
  ValueId y = net.apply(multiply, net.conv(net.x), net.scalar(-2));
  y = net.apply(subtract, net.constant({1, 8, 1, 1}), y);
  y = net.apply(multiply, y, net.apply(Unary{Unary::Kind::clip, 0, 6}, net.apply(add, y, net.scalar(3))));
  net.output(net.apply(relu, net.apply(subtract, net.x, net.apply(divide, y, net.scalar(6)))));
  const IntegerGraph graph = net.quantized();
  ASSERT_EQ(graph.layers.size(), 1);
  EXPECT_TRUE(conv_epilogue(graph.layers[0]).table);
  EXPECT_EQ(conv_epilogue(graph.layers[0]).mix, Mix::add);
  EXPECT_EQ(conv_epilogue(graph.layers[0]).low, 0);
  EXPECT_GT(net.worst_sqnr(), 30);
}

TEST(Fuse, AClipAndAScaleAfterItNeedNoTable) {
  OneInputNetwork net;
  net.output(net.apply(multiply, net.apply(Unary{Unary::Kind::clip, 0, 1}, net.conv(net.x)), net.scalar(-3)));
  const IntegerGraph graph = net.quantized();
  ASSERT_EQ(graph.layers.size(), 1);
  EXPECT_FALSE(conv_epilogue(graph.layers[0]).table);
  EXPECT_GT(net.worst_sqnr(), 40);
}

TEST(Fuse, AValueWithASecondReaderStays) {
  OneInputNetwork net;
  const ValueId shared = net.conv(net.x);
  net.output(net.apply(relu, shared));
  net.output(shared);
  EXPECT_EQ(net.quantized().layers.size(), 2);
  EXPECT_GT(net.worst_sqnr(), 40);
}

TEST(Fuse, TheLaterProducerTakesTheSum) {
  OneInputNetwork net;
  const ValueId first = net.conv(net.x), second = net.conv(net.x);
  net.output(net.apply(add, first, second));
  const IntegerGraph graph = net.quantized();
  ASSERT_EQ(graph.layers.size(), 2);
  EXPECT_EQ(graph.layers[1].inputs.back(), graph.layers[0].output);
}

TEST(Fuse, EachOfAHundredResidualBlocksIsOneLayer) {
  OneInputNetwork net({1, 8, 4, 4});
  ValueId y = net.x;
  for (int block = 0; block < 100; ++block)
    y = net.apply(add, y, net.apply(Unary{Unary::Kind::tanh}, net.conv(y)));
  net.output(y);
  EXPECT_EQ(net.quantized().layers.size(), 100);
}

}  // namespace nngen::testing
