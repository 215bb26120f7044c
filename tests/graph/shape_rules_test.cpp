#include "graph/shape_rules.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace nngen {

TEST(ShapeRules, RefuseOperandsThatBreakThem) {
  const Shape image{1, 4, 3, 3};
  const std::vector<std::pair<Operator, std::vector<Shape>>> broken{
      {Conv{}, {image, {2, 3, 1, 1}, {2}}},
      {Conv{}, {image, {2, 4, 1, 1}, {3}}},
      {Conv{.groups = 0}, {image, {2, 4, 1, 1}, {2}}},
      {MatMul{}, {{1, 2, 3}, {1, 2, 3}}},
      {MaxPool{{.kernel = {4, 1}}}, {image}},
      {MaxPool{{.stride = {0, 1}}}, {image}},
      {MaxPool{{.pad_end = {0, 1}}}, {image}},
      {Reduce{.axes = {1, 1}}, {image}},
      {Softmax{4}, {image}},
      {Unary{}, {}},
      {Binary{}, {{2, 3}, {3, 3}}},
      {Reshape{{-6, -6}}, {image}},
      {Transpose{{0, 1, 1, 2}}, {image}},
      {Slice{{1}, {2}, {2}}, {{3}}},
      {Slice{{0}, {1}, {0}}, {{3}}},
      {Expand{{1}}, {{3}}},
      {Expand{{INT64_MAX, INT64_MAX}}, {{1, 1}}},
      {Concat{0}, {{2, 3}, {2, 4}}},
  };
  for (const auto& [op, operands] : broken)
    EXPECT_THROW(result_shape(op, operands), InputError) << operator_name(op);
}

}  // namespace nngen
