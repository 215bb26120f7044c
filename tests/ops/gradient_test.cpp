#include "ops/gradient.h"

#include <gtest/gtest.h>

#include <numeric>

#include "graph/graph.h"
#include "reference/float_reference.h"
#include "tests/support/random_tensor.h"

namespace nngen::testing {
namespace {

// Against the change that a small step in each element of each operand makes.
void expect_slopes(const Operator& op, const std::vector<Shape>& shapes, size_t variables = 1,
                   float low = -1) {
  constexpr float step = 1e-3F;
  std::mt19937 random(3);
  Frame operands;
  for (const Shape& shape : shapes) operands.push_back(random_tensor(shape, random, low, 0.9F));
  const auto result_of = [&](const Frame& values) {
    Graph graph;
    std::vector<ValueId> ids;
    for (const FloatTensor& value : values) ids.push_back(graph.add_constant(value));
    graph.add_output("y", graph.add_node(op, ids));
    return run_float(graph, {})[0];
  };
  const FloatTensor result = result_of(operands), gradient = random_tensor(result.shape, random);
  std::vector<const FloatTensor*> pointers;
  for (const FloatTensor& operand : operands) pointers.push_back(&operand);
  for (size_t index = 0; index < variables; ++index) {
    const FloatTensor slopes = operand_gradient(op, pointers, index, result, gradient);
    ASSERT_EQ(slopes.shape, shapes[index]);
    for (size_t i = 0; i < slopes.data.size(); ++i) {
      const auto total_at = [&](float offset) {
        Frame moved = operands;
        moved[index].data[i] += offset;
        const FloatTensor changed = result_of(moved);
        return std::inner_product(changed.data.begin(), changed.data.end(), gradient.data.begin(), 0.0);
      };
      const double expected = (total_at(step) - total_at(-step)) / (2 * step);
      EXPECT_NEAR(slopes.data[i], expected, 0.01 * (1 + std::abs(expected))) << op.index() << " " << i;
    }
  }
}

TEST(Gradient, OfWindows) {
  const Window window{{3, 2}, {2, 1}, {1, 2}, {1, 2}, {0, 1}};
  expect_slopes(Conv{window, 2}, {{2, 4, 5, 4}, {6, 2, 3, 2}, {6}});
  expect_slopes(Conv{window, 3}, {{1, 3, 5, 4}, {3, 1, 3, 2}, {3}});
  expect_slopes(MaxPool{{{2, 2}, {2, 1}}}, {{1, 2, 4, 3}});
}

TEST(Gradient, OfProductsAndSums) {
  expect_slopes(MatMul{}, {{2, 3, 4}, {2, 4, 2}}, 2);
  for (const Binary::Kind kind : {Binary::Kind::add, Binary::Kind::subtract, Binary::Kind::multiply})
    expect_slopes(Binary{kind}, {{2, 1, 3}, {2, 4, 1}}, 2);
  for (const Reduce::Kind kind : {Reduce::Kind::sum, Reduce::Kind::mean, Reduce::Kind::max})
    expect_slopes(Reduce{kind, {0, 2}}, {{2, 3, 2}});
}

TEST(Gradient, OfFunctions) {
  using enum Unary::Kind;
  for (const Unary::Kind kind :
       {leaky_relu, hard_sigmoid, elu, sigmoid, tanh, softplus, erf, exp, abs, sin, cos, atan})
    expect_slopes(Unary{kind, 0.7F, 0.5F}, {{9}});
  for (const Unary::Kind kind : {power, log, sqrt, reciprocal, asin})
    expect_slopes(Unary{kind, 1.5F}, {{9}}, 1, 0.2F);
  expect_slopes(Unary{clip, -0.3F, 0.4F}, {{9}});
}

TEST(Gradient, OfViews) {
  expect_slopes(Transpose{{2, 0, 1}}, {{2, 3, 4}});
  expect_slopes(Slice{{1, 3}, {1, -2}, {2, 2}}, {{3, 4}});
  expect_slopes(Expand{{3, 4}}, {{3, 1}});
  expect_slopes(Concat{1}, {{2, 3}, {2, 1}}, 2);
}

}  // namespace
}  // namespace nngen::testing
