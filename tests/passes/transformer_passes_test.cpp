#include "tests/passes/pass_fixture.h"

namespace nngen {
namespace {

class TransformerPasses : public PassTest {
 protected:
  // As the importer writes a dense layer on (1, 9, 3).
  ValueId dense(ValueId tokens, int64_t outputs = 3) {
    const ValueId columns = node(Transpose{{0, 3, 1, 2}}, {node(Reshape{{1, 9, 1, 3}}, {tokens})});
    const ValueId product = node(Conv{}, {columns, constant({outputs, 3, 1, 1}), constant({outputs})});
    return node(Reshape{{1, 9, outputs}}, {node(Transpose{{0, 2, 3, 1}}, {product})});
  }

  ValueId layer_norm(ValueId tokens) {
    const Reduce mean{Reduce::Kind::mean, {2}};
    const ValueId centred = node(Binary{Binary::Kind::subtract}, {tokens, node(mean, {tokens})});
    const ValueId variance = node(Binary{}, {node(mean, {product(centred, centred)}), constant({1, 1, 1})});
    const ValueId unit =
        node(Binary{Binary::Kind::divide}, {centred, node(Unary{Unary::Kind::sqrt}, {variance})});
    return node(Binary{}, {product(unit, constant({1, 1, 3})), constant({1, 1, 3})});
  }

  ValueId tokens = node(Reshape{{1, 9, 3}}, {x});
};

TEST_F(TransformerPasses, ABlockKeepsTheLayoutOfItsDenseLayersWhichTakeTheNormsOffsets) {
  const ValueId normal = layer_norm(tokens);
  EXPECT_EQ(nodes_after(all_passes, node(Binary{}, {dense(normal), normal})),
            "Reshape Transpose Normalize Conv Binary Transpose Reshape");
}

TEST_F(TransformerPasses, AnOffsetStaysWhereAnOutputNeedsIt) {
  const ValueId normal = layer_norm(tokens);
  graph.add_output("normal", normal);
  EXPECT_THAT(nodes_after(all_passes, dense(normal)), ::testing::HasSubstr("Normalize Binary"));
}

TEST_F(TransformerPasses, AFactorOfOtherRowsIsNoNorm) {
  const ValueId size =
      node(Unary{Unary::Kind::sqrt}, {node(Reduce{Reduce::Kind::sum, {3}}, {product(x, x)})});
  const ValueId turned = node(Reshape{{1, 3, 1, 3}}, {size});
  EXPECT_EQ(nodes_after(find_norms, node(Binary{Binary::Kind::divide}, {x, turned})),
            "Binary Reduce Unary Reshape Binary");
}

TEST_F(TransformerPasses, QueriesAndKeysGetAConvEach) {
  const ValueId heads = node(Transpose{{1, 0, 2}}, {node(Reshape{{9, 2, 4}}, {dense(tokens, 8)})});
  const auto half = [&](int64_t start) { return node(Slice{{0, 0, start}, {1, 1, 1}, {2, 9, 2}}, {heads}); };
  const ValueId queries = half(0), keys = half(2);
  EXPECT_EQ(nodes_after(split_projections,
                        node(MatMul{}, {sigmoid(queries), node(swap_matrix_axes, {sigmoid(keys)})}))
                .find("Slice"),
            std::string::npos);
  EXPECT_EQ(std::ranges::count_if(graph.nodes,
                                  [](const Node& each) { return std::holds_alternative<Conv>(each.op); }),
            2);
}

TEST_F(TransformerPasses, TransposedSharesComeFirst) {
  const ValueId matrices = node(Reshape{{3, 3, 3}}, {x});
  const ValueId shares = node(swap_matrix_axes, {node(Softmax{2}, {matrices})});
  EXPECT_EQ(nodes_after(put_shares_first, node(MatMul{}, {matrices, shares})),
            "Reshape Softmax Transpose MatMul Transpose");
}

TEST_F(TransformerPasses, WorkOnRepeatedValuesIsDoneOnce) {
  const ValueId repeated = node(Expand{{4, 9, 3}}, {tokens});
  EXPECT_EQ(nodes_after(sink_expands, sigmoid(repeated)), "Reshape Unary Expand");
}

}  // namespace
}  // namespace nngen
