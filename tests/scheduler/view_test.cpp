#include "scheduler/view.h"

#include <gtest/gtest.h>

namespace nngen {

TEST(View, ChannelsLastSplitsAndMergesPixelsFreely) {
  const View image = dense_view(0, {1, 6, 4, 5}, 1);
  EXPECT_EQ(image.strides, (Shape{0, 1, 30, 6}));
  EXPECT_EQ(reshaped(image, {2, 3, 20}).value().strides, (Shape{3, 1, 6}));
}

TEST(View, AxesThatAreApartInMemoryDoNotMerge) {
  EXPECT_FALSE(reshaped(dense_view(0, {1, 6, 4, 5}, 1), {1, 120}));
  EXPECT_FALSE(reshaped(narrowed(dense_view(0, {4, 6}, 1), 1, 0, 3), {12}));
  EXPECT_FALSE(reshaped(expanded(dense_view(0, {4, 1}, 0), {4, 2}), {8}));
}

TEST(View, ABackwardSliceStartsAtItsFirstElement) {
  const View view = sliced(dense_view(0, {4, 6}, 1), {{1, 5}, {1, -2}, {2, 3}});
  EXPECT_EQ(view.offset, 11);
  EXPECT_EQ(view.strides, (Shape{6, -2}));
}

}  // namespace nngen
