#include "tests/passes/pass_fixture.h"

namespace nngen {

using DeadNodes = PassTest;

TEST_F(DeadNodes, GoWithTheirConstants) {
  conv(conv(x));
  EXPECT_EQ(nodes_after(remove_dead_nodes, graph.add_node(Softmax{1}, {x})), "Softmax");
  EXPECT_EQ(graph.values.size(), 2);
}

}  // namespace nngen
