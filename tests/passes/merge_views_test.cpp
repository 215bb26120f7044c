#include "tests/passes/pass_fixture.h"

namespace nngen {

using MergeViews = PassTest;

TEST_F(MergeViews, JoinsTransposesAndReshapes) {
  ValueId y = graph.add_node(Transpose{{0, 2, 1, 3}}, {graph.add_node(Transpose{{0, 1, 3, 2}}, {x})});
  y = graph.add_node(Reshape{{27}}, {graph.add_node(Reshape{{3, 9}}, {y})});
  EXPECT_EQ(nodes_after(merge_views, y), "Transpose Reshape");
}

TEST_F(MergeViews, TakesATransposeOfUnitAxesForAReshape) {
  const ValueId y = node(Transpose{{1, 0, 2, 3}}, {x});
  EXPECT_EQ(nodes_after(merge_views, node(Reshape{{27}}, {y})), "Reshape");
}

}  // namespace nngen
