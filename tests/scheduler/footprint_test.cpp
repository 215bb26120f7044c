#include <gtest/gtest.h>

#include "tests/scheduler/small_kernels.h"

namespace nngen::testing {
namespace {

// Of an 8 x 8 image with 4 bytes a pixel, and so 32 a row.
Footprint input_of_two_rows(int64_t row, int64_t column, int64_t columns, bool fill_gaps = false) {
  return footprint(window_kernel(8, 4, 16).kernels[0], input_stream,
                   {{0, 0, 0, row, 0, column, 0}, {1, 16, 4, 2, 3, columns, 3}}, {.fill_gaps = fill_gaps});
}

TEST(Footprints, HoldTheWindowsOverlapButNoPadding) {
  EXPECT_EQ(input_of_two_rows(0, 0, 8).stripes, (Stripes{0, 3 * 32}));
  EXPECT_EQ(input_of_two_rows(2, 0, 8).stripes, (Stripes{32, 4 * 32}));
  EXPECT_EQ(input_of_two_rows(6, 0, 8).stripes, (Stripes{5 * 32, 3 * 32}));
  // The first tap of the first pixel lies a row and a pixel before the image.
  EXPECT_EQ(input_of_two_rows(0, 0, 8).layout.address(Extents(7, 0)), -32 - 4);
}

TEST(Footprints, OfAFewColumnsAreStripesThatLieEndToEndOnChip) {
  const Footprint exact = input_of_two_rows(2, 4, 2);  // Rows 1..4 and columns 3..6.
  EXPECT_EQ(exact.stripes, (Stripes{32 + 12, 16, {{4, 32}}}));
  EXPECT_EQ(exact.layout.address({0, 0, 0, 2, 0, 4, 0}), 0);
  EXPECT_EQ(exact.layout.address({0, 0, 3, 3, 2, 5, 2}), 63);
  EXPECT_EQ(input_of_two_rows(2, 4, 2, true).stripes, (Stripes{32 + 12, 3 * 32 + 16}));
}

TEST(TransferTimes, OfALongStripeFollowTheNarrowerOfDramAndPort) {
  Hardware hardware = round_hardware();
  EXPECT_EQ(transfer_time({0, 1024}, false, hardware, round_dram).alone, 1024 / 16);
  hardware.axi_width = 32;
  const TransferTime narrow = transfer_time({0, 1024}, false, hardware, round_dram);
  EXPECT_EQ(narrow.alone, 1024 / 4);
  EXPECT_EQ(narrow.bus, 1024 / 16);
}

TEST(TransferTimes, OfShortStripesPayForWholeLinesAndForLatency) {
  const Stripes stripes{0, 8, {{32, 64}}};
  const TransferTime read = transfer_time(stripes, false, round_hardware(), round_dram);
  EXPECT_EQ(read.bus, 32 * 64 / 16);
  // Eight bursts at a time, each of latency, turnaround and one beat.
  EXPECT_EQ(read.alone, 32 / 8 * (40 + 3 + 1));
  EXPECT_EQ(transfer_time(stripes, true, round_hardware(), round_dram).alone, 32 / 8 * (20 + 14 + 1));
}

}  // namespace
}  // namespace nngen::testing
