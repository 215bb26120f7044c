#include "tests/passes/pass_fixture.h"

namespace nngen {

class UndoConcats : public PassTest {
 protected:
  // A detector's head: two branches at each of two levels, as one table.
  ValueId table() {
    const auto level = [&] { return node(Reshape{{1, 6, 9}}, {node(Concat{1}, {conv(x), conv(x)})}); };
    return node(Concat{2}, {level(), level()});
  }
  ValueId rows(ValueId whole, int64_t first, int64_t count) {
    return node(Slice{{0, first, 0}, {1, 1, 1}, {1, count, 18}}, {whole});
  }
};

TEST_F(UndoConcats, LetsAFunctionOfOneBranchReachItsConvolutions) {
  const ValueId whole = table();
  graph.add_output("boxes", rows(whole, 0, 3));
  const std::string names = nodes_after(all_passes, sigmoid(rows(whole, 3, 3)));
  EXPECT_THAT(names, ::testing::Not(::testing::HasSubstr("Slice")));
  const std::vector<Node*> producers = find_producers(graph);
  for (const Node& each : graph.nodes) {
    if (!is_element_wise(each.op)) continue;
    EXPECT_TRUE(std::holds_alternative<Conv>(producers[each.inputs[0]]->op)) << names;
  }
}

TEST_F(UndoConcats, LeavesSlicesThatCutAPart) {
  const ValueId whole = table();
  graph.add_output("boxes", rows(whole, 0, 3));
  EXPECT_THAT(nodes_after(undo_concats, rows(whole, 2, 4)), ::testing::EndsWith("Concat Slice Slice"));
}

}  // namespace nngen
