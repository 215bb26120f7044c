#include "tests/passes/pass_fixture.h"

namespace nngen {

class DropZeroChannels : public PassTest {
 protected:
  static constexpr int64_t channels = 16;

  // The first `zeros` filters, or the weights for so many inputs, are zero.
  ValueId layer(ValueId input, int64_t filters, int zero_axis = 0, int64_t zeros = 0, int64_t pad = 0) {
    const int64_t inputs = graph.shape(input)[1], side = 2 * pad + 1;
    FloatTensor weights = testing::random_tensor({filters, inputs, side, side}, random, -0.3F, 0.3F);
    for (int64_t index = 0; index < std::ssize(weights.data); ++index) {
      const int64_t kernel = index / (side * side);
      if ((zero_axis == 0 ? kernel / inputs : kernel % inputs) < zeros) weights.data[index] = 0;
    }
    const Window window{.kernel = {side, side}, .pad_begin = {pad, pad}, .pad_end = {pad, pad}};
    return graph.add_node(Conv{window}, {input, graph.add_constant(weights), constant({filters})});
  }
  int64_t channels_left(ValueId result) {
    nodes_after(drop_zero_channels, result);
    return graph.shape(graph.nodes.front().output)[1];
  }
};

TEST_F(DropZeroChannels, FoldsAFiltersConstantIntoItsReadersBias) {
  EXPECT_EQ(channels_left(layer(sigmoid(layer(x, channels, 0, 8)), 3)), 8);
}

TEST_F(DropZeroChannels, KeepsOneConstantChannelBesidePadding) {
  EXPECT_EQ(channels_left(layer(sigmoid(layer(x, channels, 0, 9)), 3, 0, 0, 1)), 8);
}

TEST_F(DropZeroChannels, DropsWhatNoReaderWeighs) {
  EXPECT_EQ(channels_left(layer(sigmoid(layer(x, channels)), 3, 1, 12)), 4);
}

TEST_F(DropZeroChannels, KeepsWhatOneSideOfASumStillMakes) {
  const ValueId sum = node(Binary{Binary::Kind::add}, {layer(x, channels, 0, 12), layer(x, channels, 0, 4)});
  EXPECT_EQ(channels_left(layer(sum, 3)), 12);
}

TEST_F(DropZeroChannels, KeepsTheChannelsOfAnOutput) {
  EXPECT_EQ(channels_left(sigmoid(layer(x, channels, 0, 8))), channels);
}

}  // namespace nngen
