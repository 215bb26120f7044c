#include "tests/passes/pass_fixture.h"

namespace nngen {

class HoistAboveViews : public PassTest {
 protected:
  // Two channels of 5 x 5, from the four phases of a transposed convolution.
  ValueId interleaved_phases() {
    ValueId y = node(Conv{}, {x, constant({8, 3, 1, 1}), constant({8})});
    y = node(Transpose{{0, 3, 4, 1, 5, 2}}, {node(Reshape{{1, 2, 2, 2, 3, 3}}, {product(y, tiny())})});
    return node(Slice{{0, 0, 1, 0}, {1, 1, 1, 1}, {1, 2, 5, 5}}, {node(Reshape{{1, 2, 6, 6}}, {y})});
  }
  ValueId tiny() { return graph.add_constant({{1, 1, 1, 1}, {0.1F}}); }
  ValueId rows(ValueId value) { return node(Reshape{{3, 9}}, {value}); }
};

TEST_F(HoistAboveViews, TakesABatchNormAndItsActivation) {
  const ValueId scaled = product(interleaved_phases(), constant({1, 2, 1, 1}));
  EXPECT_EQ(nodes_after(all_passes, sigmoid(node(Binary{}, {scaled, constant({1, 2, 1, 1})}))),
            "Conv Unary Reshape Transpose Reshape Slice");
}

TEST_F(HoistAboveViews, TakesAFunctionThatReadsItsInputTwice) {
  const ValueId y = rows(conv(x));
  EXPECT_EQ(nodes_after(hoist_above_views, product(y, sigmoid(y))), "Conv Unary Binary Reshape");
}

TEST_F(HoistAboveViews, TakesAResidualRoundADenseLayer) {
  const ValueId row = node(Reshape{{1, 3}}, {node(Reduce{Reduce::Kind::max, {2, 3}}, {x})});
  const ValueId dense = node(Reshape{{1, 3}}, {conv(node(Reshape{{1, 3, 1, 1}}, {row}))});
  EXPECT_EQ(nodes_after(all_passes, sigmoid(node(Binary{Binary::Kind::subtract}, {row, dense}))),
            "Reduce Conv Binary Unary Reshape");
}

TEST_F(HoistAboveViews, LeavesAConstantThatVariesWithinAChannel) {
  const ValueId y = node(Reshape{{9, 3}}, {conv(x)});
  EXPECT_EQ(nodes_after(hoist_above_views, product(y, constant({1, 3}))), "Conv Reshape Binary");
}

TEST_F(HoistAboveViews, LeavesAViewThatOthersRead) {
  const ValueId y = rows(conv(x));
  graph.add_output("y", y);
  EXPECT_EQ(nodes_after(hoist_above_views, sigmoid(y)), "Conv Reshape Unary");
}

TEST_F(HoistAboveViews, LeavesWhatCouldBlowUpOnDroppedValues) {
  const ValueId y = node(Slice{{0, 0, 0, 0}, {1, 1, 1, 1}, {1, 3, 3, 2}}, {conv(x)});
  EXPECT_EQ(nodes_after(hoist_above_views, node(Unary{Unary::Kind::exp}, {y})), "Conv Slice Unary");
}

TEST_F(HoistAboveViews, LeavesASmallSlice) {
  const ValueId y = node(Slice{{0, 0, 0, 0}, {1, 1, 1, 1}, {1, 1, 3, 3}}, {conv(x)});
  EXPECT_EQ(nodes_after(hoist_above_views, sigmoid(y)), "Conv Slice Unary");
}

}  // namespace nngen
