#include <gtest/gtest.h>

#include "quantize/calibration/ranges.h"
#include "tests/quantize/network.h"

namespace nngen::testing {

TEST(Formats, WidthsFollowThePrecision) {
  OneInputNetwork net;
  net.output(net.conv(net.conv(net.x)));
  for (const Precision precision : {Precision::int8, Precision::w8a16, Precision::int16}) {
    const IntegerGraph graph = net.quantized(precision);
    const Layer& last = graph.layers.back();
    EXPECT_EQ(graph.values[last.inputs[0]].bits, precision == Precision::int8 ? 8 : 16);
    EXPECT_EQ(graph.values[last.output].bits, 16);
    EXPECT_EQ(std::get<IntegerConv>(last.op).weight_bits, precision == Precision::int16 ? 16 : 8);
  }
  EXPECT_GT(net.worst_sqnr(Precision::int16), 75);
}

static ValueId join_small_and_large(OneInputNetwork& net) {
  const ValueId large = net.apply(Binary::Kind::multiply, net.conv(net.x), net.scalar(1000));
  return net.graph.add_node(Concat{1}, {net.conv(net.x), large});
}

TEST(Formats, AnAssembledOutputKeepsAScaleForEachSource) {
  OneInputNetwork net;
  net.output(net.apply(Transpose{{0, 2, 3, 1}}, join_small_and_large(net)));
  const std::vector<Part> parts = net.quantized().outputs[0].parts;
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(parts[1].start, (Shape{0, 0, 0, 8}));
  EXPECT_EQ(parts[1].shape, (Shape{1, 20, 20, 8}));
  EXPECT_GT(parts[1].quantization.scale, 100 * parts[0].quantization.scale);
  EXPECT_GT(net.worst_sqnr(), 40);
}

TEST(Formats, InterleavedSourcesShareAScale) {
  OneInputNetwork net;
  net.output(net.apply(Reshape{{6400}}, net.apply(Transpose{{0, 2, 3, 1}}, join_small_and_large(net))));
  EXPECT_EQ(net.quantized().outputs[0].parts.size(), 1);
  EXPECT_GT(net.worst_sqnr(), 40);
}

TEST(Formats, AConcatDoesNotCoarsenAnInputThatOthersRead) {
  OneInputNetwork net;
  const ValueId large = net.apply(Binary::Kind::multiply, net.conv(net.x), net.scalar(100));
  net.output(net.conv(net.graph.add_node(Concat{1}, {net.x, large})));
  EXPECT_GT(net.worst_sqnr(), 33);
}

TEST(Formats, AScoreThatStayedLowInCalibrationCanStillRise) {
  OneInputNetwork net;
  net.output(net.apply(Unary{Unary::Kind::sigmoid}, net.apply(Binary::Kind::add, net.x, net.scalar(-4))));
  EXPECT_NEAR(net.quantized().outputs[0].parts[0].quantization.scale * INT16_MAX, 1, 1e-6);
}

TEST(Ranges, ARareOutlierIsCutButAnEvenSpreadIsNot) {
  std::mt19937 random(1);
  const FloatTensor bulk = random_tensor({1000000}, random);
  Histogram histogram;
  histogram.add(bulk.data, 1);
  EXPECT_EQ(least_error_range({&histogram}, {-1, 1}, false), (Range{-1, 1}));
  histogram.add(std::vector<float>{10}, 10);
  const Range range = least_error_range({&histogram}, {-1, 10}, false);
  EXPECT_LT(range.high, 9.7);
  EXPECT_GT(range.high, 1);
}

}  // namespace nngen::testing
