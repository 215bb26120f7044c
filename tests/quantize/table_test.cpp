#include "quantize/encoding/table.h"

#include <gtest/gtest.h>

#include "reference/integer_reference.h"
#include "tests/quantize/network.h"

namespace nngen::testing {

TEST(Table, CoversOnlyWhereTheFunctionVaries) {
  const Range range =
      where_function_varies([](double x) { return std::clamp(x, -1.0, 6.0); }, {-900, 900}, 1e-3);
  EXPECT_NEAR(range.low, -1, 0.02);
  EXPECT_NEAR(range.high, 6, 0.02);
}

TEST(Table, AKinkAtZeroIsExact) {
  const TableDomain domain = uniform_domain({-3.3, 7.1});
  const auto leaky = [](double x) { return 4000 * std::max(x, x / 10); };
  const Table table = build_table(leaky, domain);
  for (int code = INT16_MIN; code <= INT16_MAX; ++code)
    ASSERT_NEAR(table.apply(code), leaky(domain.real(code)), 1) << code;
}

TEST(Table, ALogarithmicReciprocalIsCloseEverywhere) {
  const Table table = build_table([](double x) { return 1e6 / x; }, {1, 0, TableDomain::Kind::logarithmic});
  for (int code = 32; code <= INT16_MAX; ++code)
    ASSERT_NEAR(table.apply(code), 1e6 / code, 1 + 1e3 / code) << code;
}

TEST(Table, SiluOverAWideRangeStaysCloseNearZero) {
  const auto silu = [](double x) { return 128 * x / (1 + std::exp(-x)); };
  EXPECT_LT(largest_table_error(silu, mirrored_domain(250), {-20, 250}), 2);
  EXPECT_GT(largest_table_error(silu, uniform_domain({-20, 250}), {-20, 250}), 4);
}

TEST(Table, AMirroredReciprocalTakesBothSigns) {
  const Table table = build_table([](double x) { return 1e6 / x; }, mirrored_domain(32768));
  for (int code = INT16_MIN; code <= INT16_MAX; ++code) {
    if (std::abs(code) < 32) continue;
    ASSERT_NEAR(table.apply(code), 1e6 / code, 1 + 3e3 / std::abs(code)) << code;
  }
}

TEST(Table, EightBitInputsLandOnKnots) {
  OneInputNetwork net;
  net.output(net.conv(net.x));
  net.output(net.apply(Unary{Unary::Kind::tanh}, net.x));
  const IntegerGraph graph = net.quantized();
  const CodeFrame inputs = quantize_inputs(graph, net.frames()[0]);
  const FloatTensor actual = dequantize_outputs(graph, run_integer(graph, inputs))[1];
  const Quantization in = graph.inputs[0].parts[0].quantization, out = graph.outputs[1].parts[0].quantization;
  for (size_t i = 0; i < actual.data.size(); ++i) {
    ASSERT_NEAR(actual.data[i], std::tanh(in.scale * (inputs[0].data[i] - in.zero_point)), 0.51 * out.scale);
  }
}

}  // namespace nngen::testing
