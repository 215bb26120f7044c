#include "tests/passes/pass_fixture.h"

namespace nngen {

using FoldPadding = PassTest;

namespace {

ValueId margin(Graph& graph, const Shape& shape, float value = 0) {
  return graph.add_node(Expand{shape}, {graph.add_constant({{1, 1, 1, 1}, {value}})});
}

}  // namespace

TEST_F(FoldPadding, TakesBothAxesIntoAConv) {
  const ValueId tall =
      graph.add_node(Concat{2}, {margin(graph, {1, 3, 2, 3}), x, margin(graph, {1, 3, 1, 3})});
  EXPECT_EQ(nodes_after(fold_padding, conv(graph.add_node(Concat{3}, {tall, margin(graph, {1, 3, 6, 1})}))),
            "Conv");
}

TEST_F(FoldPadding, KeepsItsZerosInAMaximum) {
  const ValueId padded = graph.add_node(Concat{2}, {x, margin(graph, {1, 3, 1, 3})});
  EXPECT_EQ(nodes_after(fold_padding, graph.add_node(MaxPool{{.kernel = {2, 1}}}, {padded})), "MaxPool");
}

TEST_F(FoldPadding, LeavesAPoolWithPaddingOfItsOwn) {
  const ValueId padded = graph.add_node(Concat{2}, {x, margin(graph, {1, 3, 1, 3})});
  const MaxPool pool{{.kernel = {2, 1}, .pad_begin = {1, 0}}};
  EXPECT_EQ(nodes_after(fold_padding, graph.add_node(pool, {padded})), "Expand Concat MaxPool");
}

TEST_F(FoldPadding, LeavesOtherValuesThanZero) {
  const ValueId padded = graph.add_node(Concat{2}, {x, margin(graph, {1, 3, 1, 3}, 1)});
  EXPECT_EQ(nodes_after(fold_padding, conv(padded)), "Expand Concat Conv");
}

}  // namespace nngen
