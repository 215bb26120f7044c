#include "tests/passes/pass_fixture.h"

namespace nngen {

using FoldIntoConv = PassTest;

TEST_F(FoldIntoConv, TakesAChainWithConstantsOnEitherSide) {
  using enum Binary::Kind;
  ValueId y = conv(x);
  for (const auto kind : {multiply, add, subtract, divide})
    y = graph.add_node(Binary{kind}, {y, constant({1, 3, 1, 1})}, {"a"});
  for (const auto kind : {multiply, add, subtract})
    y = graph.add_node(Binary{kind}, {constant({1, 1, 1, 1}), y}, {"b"});
  EXPECT_EQ(nodes_after(fold_into_conv, y), "Conv");
  EXPECT_THAT(graph.nodes[0].sources, ::testing::ElementsAre("conv", "a", "b"));
}

TEST_F(FoldIntoConv, TakesADenseLayersBias) {
  const ValueId row = graph.add_node(Reshape{{1, 3}}, {conv(graph.add_node(Reduce{.axes = {2, 3}}, {x}))});
  EXPECT_EQ(nodes_after(fold_into_conv, graph.add_node(Binary{}, {row, constant({1, 3})})),
            "Reduce Conv Reshape");
}

TEST_F(FoldIntoConv, LeavesAResultThatOthersRead) {
  const ValueId y = conv(x);
  graph.add_output("y", y);
  EXPECT_EQ(nodes_after(fold_into_conv, graph.add_node(Binary{}, {y, constant({1, 3, 1, 1})})),
            "Conv Binary");
}

TEST_F(FoldIntoConv, LeavesWhatIsNotLinearInEachChannel) {
  ValueId y = graph.add_node(Binary{}, {conv(x), constant({1, 1, 1, 3})});
  y = graph.add_node(Binary{Binary::Kind::divide}, {constant({1, 1, 1, 1}), conv(y)});
  EXPECT_EQ(nodes_after(fold_into_conv, y), "Conv Binary Conv Binary");
}

}  // namespace nngen
