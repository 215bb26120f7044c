#include "graph/epilogue.h"

#include <gtest/gtest.h>

namespace nngen {

TEST(Epilogue, TiesRoundTowardsPlusInfinity) {
  EXPECT_EQ(rounding_shift(5, 1), 3);
  EXPECT_EQ(rounding_shift(-5, 1), -2);
  EXPECT_EQ(rounding_shift(-7, 2), -2);
  EXPECT_EQ(rounding_shift(-7, 0), -7);
}

TEST(Epilogue, LogarithmicSegmentsFollowTheLeadingOne) {
  const Table table{.spacing = Table::Spacing::logarithmic};
  EXPECT_EQ(table.locate(0).segment, 0);
  EXPECT_EQ(table.locate(1).segment, 16);
  EXPECT_EQ(table.locate(3).segment, 40);
  EXPECT_EQ(table.locate(32767).segment, 255);
  EXPECT_EQ(table.locate(16384 + 512).fraction, 128);
}

}  // namespace nngen
