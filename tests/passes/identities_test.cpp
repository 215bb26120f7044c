#include "tests/passes/pass_fixture.h"

namespace nngen {

using Identities = PassTest;

TEST_F(Identities, AreBypassed) {
  const Shape shape = graph.shape(x);
  ValueId y = conv(x);
  for (const Operator& op :
       std::vector<Operator>{Reshape{shape}, Expand{shape}, Concat{1}, Transpose{{0, 1, 2, 3}},
                             Slice{Shape(4, 0), Shape(4, 1), shape}}) {
    y = graph.add_node(op, {y});
  }
  EXPECT_EQ(nodes_after(remove_identities, y), "Conv");
}

TEST_F(Identities, AreNotKnownByTheirShapeAlone) {
  const ValueId mirrored = graph.add_node(Slice{{0, 0, 0, 2}, {1, 1, 1, -1}, graph.shape(x)}, {conv(x)});
  EXPECT_EQ(nodes_after(remove_identities, graph.add_node(Transpose{{0, 2, 1, 3}}, {mirrored})),
            "Conv Slice Transpose");
}

TEST_F(Identities, StayBetweenTwoPorts) {
  const ValueId copy = graph.add_node(Concat{}, {x});
  graph.add_output("copy", copy);
  EXPECT_EQ(nodes_after(remove_identities, graph.add_node(Concat{}, {copy})), "Concat Concat");
}

}  // namespace nngen
