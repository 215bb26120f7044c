#pragma once

#include <algorithm>
#include <limits>

#include "quantize/quantize.h"
#include "tests/support/output_sqnr.h"
#include "tests/support/random_graph.h"
#include "tests/support/random_tensor.h"

namespace nngen::testing {

constexpr Unary relu{Unary::Kind::clip, 0, std::numeric_limits<float>::infinity()};

// A graph that is short to write, with one input x.
struct OneInputNetwork {
  Graph graph;
  ValueId x;
  std::mt19937 random{1};

  explicit OneInputNetwork(const Shape& shape = {1, 8, 20, 20}) : x(graph.add_input("x", shape)) {}

  ValueId constant(const Shape& shape, float low = -1, float high = 1) {
    return graph.add_constant(random_tensor(shape, random, low, high));
  }
  ValueId conv(ValueId input) {
    const int64_t channels = graph.shape(input)[1];
    return graph.add_node(Conv{}, {input, constant({8, channels, 1, 1}), constant({8})});
  }
  ValueId apply(const Operator& op, ValueId input) { return graph.add_node(op, {input}); }
  ValueId apply(Binary::Kind kind, ValueId a, ValueId b) { return graph.add_node(Binary{kind}, {a, b}); }
  ValueId scalar(float value) { return graph.add_constant({Shape(graph.shape(x).size(), 1), {value}}); }
  void output(ValueId value) { graph.add_output("y" + std::to_string(graph.outputs.size()), value); }

  std::vector<Frame> frames() const { return random_frames(graph, 4, 7); }
  IntegerGraph quantized(Precision precision = Precision::int8) const {
    return quantize(graph, frames(), {precision});
  }
  double worst_sqnr(Precision precision = Precision::int8) const {
    return std::ranges::min(output_sqnr_db(graph, quantized(precision), frames()));
  }
};

}  // namespace nngen::testing
