#include "tests/passes/pass_fixture.h"

namespace nngen {

class SinkTransposes : public PassTest {
 protected:
  ValueId to_nhwc(ValueId value) { return node(Transpose{{0, 2, 3, 1}}, {value}); }
  ValueId to_nchw(ValueId value) { return node(Transpose{{0, 3, 1, 2}}, {value}); }
  ValueId nhwc_conv(ValueId value) { return to_nhwc(conv(to_nchw(value))); }
  ValueId padded(ValueId value, int axis) {
    Shape shape = graph.shape(value);
    shape[axis] = 1;
    return node(Concat{axis}, {value, node(Expand{shape}, {graph.add_constant({{1, 1, 1, 1}, {0}})})});
  }
};

TEST_F(SinkTransposes, PassEveryOperatorThatWorksInAnyOrder) {
  ValueId y = to_nhwc(x);
  y = node(Concat{2}, {y, product(sigmoid(y), constant({1, 3, 1, 3}))});
  y = node(Softmax{3}, {node(Slice{{0, 1, 5, 0}, {1, 1, -1, 1}, {1, 2, 5, 3}}, {y})});
  y = node(Expand{{1, 4, 5, 3}}, {node(Reduce{Reduce::Kind::max, {0, 1}}, {y})});
  EXPECT_EQ(nodes_after(all_passes, to_nchw(y)), "Unary Binary Concat Slice Softmax Reduce Expand");
}

TEST_F(SinkTransposes, LeaveOneAtEachPortOfAResidualNetwork) {
  const ValueId first = sigmoid(product(nhwc_conv(x), constant({1, 1, 1, 3})));
  const ValueId sum = node(Binary{}, {nhwc_conv(first), x});
  EXPECT_EQ(nodes_after(all_passes, sigmoid(sum)), "Transpose Conv Unary Conv Binary Unary Transpose");
}

TEST_F(SinkTransposes, LetPaddingReachItsWindow) {
  const ValueId y = nhwc_conv(padded(padded(x, 1), 2));
  EXPECT_EQ(nodes_after(all_passes, nhwc_conv(padded(y, 2))), "Transpose Conv Conv Transpose");
}

TEST_F(SinkTransposes, ServeReadersInBothOrders) {
  const ValueId y = to_nhwc(x);
  graph.add_output("y", y);
  const ValueId other = node(Transpose{{0, 1, 3, 2}}, {x});
  EXPECT_EQ(nodes_after(sink_transposes, node(Binary{Binary::Kind::subtract}, {y, other})),
            "Transpose Transpose Binary Transpose");
}

TEST_F(SinkTransposes, KeepAnAddBesideTheConvThatCanDoIt) {
  const ValueId y = to_nhwc(x);
  EXPECT_EQ(nodes_after(sink_transposes, node(Binary{}, {y, conv(x)})), "Transpose Conv Binary");
}

}  // namespace nngen
