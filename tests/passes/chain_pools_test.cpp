#include "tests/passes/pass_fixture.h"

namespace nngen {

class ChainPools : public PassTest {
 protected:
  ValueId pool(int64_t before, int64_t after) {
    const int64_t size = before + after + 1;
    const Window window{.kernel = {size, size}, .pad_begin = {before, before}, .pad_end = {after, after}};
    return node(MaxPool{window}, {image});
  }
  std::vector<int64_t> kernel_sizes() const {
    std::vector<int64_t> sizes;
    for (const Node& each : graph.nodes) {
      if (const auto* op = std::get_if<MaxPool>(&each.op)) sizes.push_back(op->window.kernel[0]);
    }
    return sizes;
  }

  ValueId image = product(node(Reshape{{1, 1, 27, 1}}, {x}), constant({1, 1, 27, 16}));
};

TEST_F(ChainPools, WidenOneAnotherInAnyOrder) {
  nodes_after(chain_pools, node(Concat{1}, {pool(6, 6), pool(2, 2), pool(4, 4)}));
  EXPECT_THAT(kernel_sizes(), ::testing::ElementsAre(5, 5, 5));
}

TEST_F(ChainPools, AreThinnedWithoutLosingTheBorders) {
  const ValueId all = node(Concat{1}, {pool(1, 1), pool(3, 3), pool(7, 7), pool(12, 12)});
  nodes_after(
      [](Graph& each) {
        chain_pools(each);
        thin_pools(each);
      },
      all);
  EXPECT_THAT(kernel_sizes(), ::testing::ElementsAre(3, 3, 3, 3));
}

TEST_F(ChainPools, NeedOneWindowWithinTheOther) {
  nodes_after(chain_pools, node(Concat{1}, {pool(0, 1), pool(2, 0), pool(2, 1)}));
  EXPECT_THAT(kernel_sizes(), ::testing::ElementsAre(2, 3, 2));
}

}  // namespace nngen
