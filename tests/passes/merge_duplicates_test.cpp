#include "tests/passes/pass_fixture.h"

namespace nngen {

using MergeDuplicates = PassTest;

TEST_F(MergeDuplicates, JoinsChainsWithEqualConstants) {
  const auto chain = [&] { return sigmoid(product(x, graph.add_constant({{1, 1, 1, 1}, {2}}))); };
  EXPECT_EQ(nodes_after(merge_duplicates, node(Concat{1}, {chain(), chain()})), "Binary Unary Concat");
}

TEST_F(MergeDuplicates, TellsAttributesAndWeightsApart) {
  const auto leaky = [&](float slope) { return node(Unary{Unary::Kind::leaky_relu, slope}, {x}); };
  const ValueId y = node(
      Concat{1}, {leaky(0.1F), leaky(0.2F), node(Softmax{1}, {x}), node(Softmax{2}, {x}), conv(x), conv(x)});
  EXPECT_EQ(nodes_after(merge_duplicates, y), "Unary Unary Softmax Softmax Conv Conv Concat");
}

TEST_F(MergeDuplicates, LeavesWhatEachReaderDoesInItsOwnLayer) {
  graph.add_output("sum", node(Binary{}, {x, sigmoid(x)}));
  EXPECT_EQ(nodes_after(merge_duplicates, product(x, sigmoid(x))), "Unary Binary Unary Binary");
}

TEST_F(MergeDuplicates, LeavesEachOutputItsOwnValue) {
  graph.add_output("y", sigmoid(x));
  EXPECT_EQ(nodes_after(merge_duplicates, sigmoid(x)), "Unary Unary");
}

}  // namespace nngen
