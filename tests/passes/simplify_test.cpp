#include "passes/simplify.h"

#include <gtest/gtest.h>

#include "ops/elementwise.h"
#include "quantize/measuring/accuracy.h"
#include "reference/float_reference.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

// The rounding of an input may have moved to its port, where the host does it.
Frame run_with_rounded_inputs(const Graph& graph, Frame inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (const auto& grid = graph.inputs[i].grid) inputs[i] = evaluate(grid->rounding(), inputs[i]);
  }
  return run_float(graph, inputs);
}

TEST(Simplify, KeepsTheMeaningOfRandomGraphs) {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    const Graph graph = random_graph(seed);
    const Frame inputs = random_frames(graph, 1, seed).front();
    const Frame before = run_float(graph, inputs), after = run_with_rounded_inputs(simplify(graph), inputs);
    for (size_t output = 0; output < before.size(); ++output) {
      ASSERT_EQ(after.at(output).shape, before[output].shape) << "seed " << seed;
      EXPECT_GT(sqnr_db(before[output], after[output]), 80) << "seed " << seed;
    }
  }
}

// With channels last, only windows work in NCHW, each between two Transposes.
Graph classifier(bool channels_last) {
  Network net;
  const int channel = channels_last ? 3 : 1, row = channels_last ? 1 : 2, column = row + 1;
  const auto shape = [&](int64_t channels, int64_t rows, int64_t columns) {
    return channels_last ? Shape{1, rows, columns, channels} : Shape{1, channels, rows, columns};
  };
  const auto enter = [&](ValueId x) { return channels_last ? net.node(Transpose{{0, 3, 1, 2}}, {x}) : x; };
  const auto leave = [&](ValueId x) { return channels_last ? net.node(Transpose{{0, 2, 3, 1}}, {x}) : x; };
  const auto conv = [&](ValueId x, int64_t outputs, int64_t kernel) {
    return leave(net.conv(enter(x), outputs, kernel));
  };
  const Binary multiply{Binary::Kind::multiply};

  const ValueId zeros = net.node(Expand{shape(3, 1, 16)}, {net.constant({1, 1, 1, 1}, 0, 0)});
  ValueId y = conv(net.node(Concat{row}, {net.input(shape(3, 15, 16)), zeros}), 8, 3);
  y = leave(net.max_pool(enter(net.relu(net.node(multiply, {y, net.constant(shape(8, 1, 1))}))), 2, 2));
  y = net.relu(net.add(y, conv(y, 8, 3)));
  const ValueId gate = conv(net.node(Reduce{Reduce::Kind::mean, {row, column}}, {y}), 8, 1);
  y = net.node(multiply, {y, net.node(Unary{Unary::Kind::sigmoid}, {gate})});
  const ValueId half = net.node(Slice{{0, 0, 0, 0}, {1, 1, 1, 1}, shape(4, 8, 8)}, {y});
  y = conv(net.node(Concat{channel}, {half, net.relu(conv(y, 12, 1))}), 10, 1);
  return net.with_outputs({net.node(Softmax{channel}, {y})});
}

TEST(Simplify, ChannelsLastCostsNothing) {
  const auto layers = [](bool channels_last) {
    std::vector<std::pair<std::string, int64_t>> costs;
    const Program program =
        size_and_lower(quantized(classifier(channels_last)), load_board("ultra96")).program;
    costs.reserve(program.layers.size());
    for (const KernelPlan& layer : program.layers) costs.emplace_back(layer.kind, layer.estimated_cycles);
    return costs;
  };
  EXPECT_EQ(layers(true), layers(false));
}

}  // namespace
}  // namespace nngen::testing
