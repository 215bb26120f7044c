#include "tests/passes/pass_fixture.h"

namespace nngen {

using HoistAboveConcats = PassTest;

TEST_F(HoistAboveConcats, FoldsABatchNormIntoEachPart) {
  ValueId y = node(Concat{1}, {conv(x), conv(x)});
  y = node(Binary{}, {product(y, constant({1, 6, 1, 1})), constant({1, 6, 1, 1})});
  EXPECT_EQ(nodes_after(all_passes, product(y, sigmoid(y))), "Conv Conv Unary Unary Binary Binary Concat");
}

TEST_F(HoistAboveConcats, GivesAnotherPartItsOwnNode) {
  const ValueId y = node(Concat{2}, {x, conv(x)});
  EXPECT_EQ(nodes_after(all_passes, product(y, constant({1, 3, 1, 1}))), "Conv Binary Concat");
}

TEST_F(HoistAboveConcats, LeavesAConcatThatOthersRead) {
  const ValueId y = node(Concat{1}, {conv(x), conv(x)});
  graph.add_output("y", y);
  EXPECT_EQ(nodes_after(hoist_above_concats, sigmoid(y)), "Conv Conv Concat Unary");
}

TEST_F(HoistAboveConcats, LeavesPartsThatCannotTakeIt) {
  const ValueId y = conv(x);
  EXPECT_EQ(nodes_after(hoist_above_concats, sigmoid(node(Concat{1}, {y, y}))), "Conv Concat Unary");
}

}  // namespace nngen
