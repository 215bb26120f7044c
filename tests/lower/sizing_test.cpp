#include "lower/sizing.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "hardware/resources.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

namespace nngen::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

IntegerGraph two_convolutions(int64_t channels, int64_t side) {
  Network net;
  const ValueId hidden =
      net.node(Unary{Unary::Kind::tanh}, {net.conv(net.input({1, channels, side, side}), channels, 3)});
  return quantized(net.with_outputs({net.conv(hidden, channels, 3)}));
}

TEST(Sizing, ALargeModelGetsTheLargestArrayAndASmallOneTheSmallest) {
  const Board board = load_board("ultra96");
  EXPECT_EQ(size_hardware(two_convolutions(64, 32), board).hardware.weight_row_bytes(), 256);
  EXPECT_EQ(size_hardware(two_convolutions(4, 8), board).hardware.weight_row_bytes(), 16);
}

TEST(Sizing, TheDoubledClockDoublesTheArrayInTheSameDsps) {
  const IntegerGraph graph = two_convolutions(64, 32);
  for (const auto& [board, array, dsps] :
       {std::tuple("ultra96", "2x16x32", 304), {"kv260", "4x16x64", 1072}}) {
    const Hardware hardware = size_hardware(graph, load_board(board), {.double_clock = true}).hardware;
    EXPECT_EQ(hardware.array().text(), array);
    EXPECT_EQ(estimate_resources(hardware).dsp, dsps);
  }
}

TEST(Sizing, SpeedIsTradedForAreaOnlyBelowFastEnough) {
  const IntegerGraph graph = two_convolutions(16, 8);
  const auto dsps = [&](int64_t fast_enough) {
    return estimate_resources(
               size_hardware(graph, load_board("ultra96"), {.fast_enough = fast_enough}).hardware)
        .dsp;
  };
  EXPECT_EQ(dsps(0), 304);
  EXPECT_EQ(dsps(default_fast_enough), 28);
}

TEST(Sizing, ASmallBudgetIsKept) {
  Board board = load_board("ultra96");
  board.budget.dsp = 100;
  board.budget.bram36 = 40;
  const Resources used = estimate_resources(size_hardware(two_convolutions(64, 32), board).hardware);
  EXPECT_EQ(used.dsp, 88);
  EXPECT_LE(used.bram36, 40);
}

TEST(Sizing, ALargerBudgetNeverGivesASlowerDesign) {
  const IntegerGraph graph = two_convolutions(96, 40);
  Board board = load_board("ultra96");
  const auto cycles_with = [&](int dsp, int bram36) {
    board.budget.dsp = dsp;
    board.budget.bram36 = bram36;
    return size_and_lower(graph, board).program.estimated_cycles;
  };
  for (const int dsp : {360, 900}) {
    std::vector<int64_t> cycles;
    for (int bram36 = 48; bram36 <= 128; bram36 += 8) cycles.push_back(cycles_with(dsp, bram36));
    EXPECT_TRUE(std::ranges::is_sorted(cycles, std::greater())) << ::testing::PrintToString(cycles);
    EXPECT_LT(cycles.back(), cycles.front());
  }
  EXPECT_LE(cycles_with(900, 80), cycles_with(360, 80));
}

TEST(Sizing, RefusalsNameTheResourceOrUnit) {
  const IntegerGraph graph = two_convolutions(4, 8);
  Board board = load_board("ultra96");
  EXPECT_THAT(
      [&] {
        size_hardware(graph, board, {.array = ArrayShape{2, 5, 5}});
      },
      ThrowsMessage<InputError>(HasSubstr("2x5x5")));
  board.budget.bram36 = 4;
  EXPECT_THAT([&] { size_hardware(graph, board); }, ThrowsMessage<InputError>(HasSubstr("BRAM36")));
  EXPECT_THAT([&] { check_units(graph, Hardware{}); }, ThrowsMessage<InputError>(HasSubstr("'tables'")));
}

}  // namespace
}  // namespace nngen::testing
