#include "design/port_codes.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace nngen {

TEST(PortCodes, FollowTheStridesAndLeaveGaps) {
  const CodeTensor codes{{2, 2}, {1, -2, 3, -128}};
  std::vector<uint8_t> region(5, 9);
  pack_codes(codes, 8, {1, 3}, region);
  EXPECT_EQ(region, (std::vector<uint8_t>{1, 3, 9, 0xFE, 0x80}));
  EXPECT_EQ(unpack_codes(codes.shape, 8, {1, 3}, region), codes);
}

TEST(PortCodes, WideCodesAreLittleEndian) {
  const CodeTensor codes{{2}, {0x1234, -256}};
  std::vector<uint8_t> region(4);
  pack_codes(codes, 16, {2}, region);
  EXPECT_EQ(region, (std::vector<uint8_t>{0x34, 0x12, 0x00, 0xFF}));
  EXPECT_EQ(unpack_codes(codes.shape, 16, {2}, region), codes);
}

TEST(PortCodes, StridesMayNotLeadOutOfTheRegion) {
  const std::vector<uint8_t> region(4);
  EXPECT_THROW(unpack_codes({2}, 16, {3}, region), InputError);
  EXPECT_THROW(unpack_codes({2}, 8, {-1}, region), InputError);
  EXPECT_THROW(unpack_codes({2}, 8, {}, region), InputError);
}

}  // namespace nngen
