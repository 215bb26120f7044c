#include <gtest/gtest.h>

#include "tests/scheduler/small_kernels.h"

namespace nngen::testing {
namespace {

using SlotCounts = std::array<int, 3>;

// Four tiles, whose transfers take the bus for 4 x 50 and 4 x 25 cycles.
Tiling four_tiles(double compute_cycles = 4000) {
  Tiling tiling{.tiles = 4, .walks = 4, .compute_cycles = compute_cycles, .weight_cycles = 100};
  tiling.staging[input_stream] = {512, 4, {.bus = 50, .alone = 100}};
  tiling.staging[output_stream] = {256, 4, {.bus = 25, .alone = 60}};
  return tiling;
}

TilingChoice choice_within(int64_t free_bytes, const std::vector<Tiling>& tilings, bool overlap = true,
                           const Residents& residents = {}) {
  const Hardware hardware = round_hardware(8);
  return TilingMenu(tilings, overlap)
      .choose(residents, SlotSpace({{free_bytes, hardware.activation_bytes()}}, hardware), hardware);
}

// Each cycle of the bus costs 0.07 even when it is hidden. Commands take 20 a walk, and a round trip 90.
constexpr double four_tiles_bus = 100 + 4 * 20 + 4 * 50 + 4 * 25;
constexpr double one_tiles_transfers = (100 + 90) + (60 + 90);
constexpr double overlapped_cycles = 4000 + one_tiles_transfers + 0.07 * four_tiles_bus;
constexpr double serial_cycles = 4000 + 4 * one_tiles_transfers + 0.07 * four_tiles_bus;
constexpr double four_tiles_words = 4.0 * (512 + 256) / 16;

TEST(TilingCost, TwoSlotsHideAllButTheFirstLoadAndTheLastStore) {
  const TilingChoice choice = choice_within(4096, {four_tiles()});
  EXPECT_EQ(choice.slots, (SlotCounts{2, 0, 2}));
  EXPECT_NEAR(choice.cycles, overlapped_cycles, 1e-6);
}

TEST(TilingCost, OneSlotHidesNothing) {
  const TilingChoice choice = choice_within(4096, {four_tiles()}, false);
  EXPECT_EQ(choice.slots, (SlotCounts{1, 0, 1}));
  EXPECT_NEAR(choice.cycles, serial_cycles, 1e-6);
}

TEST(TilingCost, LessRoomFirstSharesBanksThenDropsSlotsThenFails) {
  EXPECT_NEAR(choice_within(2 * 768, {four_tiles()}).cycles, overlapped_cycles + four_tiles_words, 1e-6);
  EXPECT_NEAR(choice_within(768, {four_tiles()}).cycles, serial_cycles + four_tiles_words, 1e-6);
  EXPECT_FALSE(choice_within(768 - 16, {four_tiles()}).fits());
}

TEST(TilingCost, TheBusSetsThePaceWhenTheArrayIsQuicker) {
  Tiling tiling = four_tiles(400);
  tiling.weight_cycles += 10'000;
  const double bus = 10'000 + four_tiles_bus;
  EXPECT_NEAR(choice_within(4096, {tiling}).cycles, 1.02 * bus + 400.0 / 4 + 0.05 * 400, 1e-6);
}

TEST(TilingCost, ResidentsNeedNoSlotsButClashInOneBank) {
  const auto with_output_at = [](int64_t address) {
    return choice_within(0, {four_tiles()}, true,
                         {Interval{0, 512}, std::nullopt, Interval{address, address + 256}});
  };
  const TilingChoice apart = with_output_at(1024);
  EXPECT_EQ(apart.slots, SlotCounts{});
  EXPECT_NEAR(apart.cycles, 4000 + 0.07 * (100 + 4 * 20), 1e-6);
  EXPECT_NEAR(with_output_at(512).cycles - apart.cycles, 256.0 / 8, 1e-6);  // A cycle for each vector.
}

TEST(TilingCost, TakesTheQuickestThatFits) {
  Tiling too_large = four_tiles(1000);
  too_large.staging[input_stream].slot_bytes = 5000;
  const TilingChoice choice =
      choice_within(4096, {four_tiles(4000), too_large, four_tiles(3000), four_tiles(3500)});
  EXPECT_EQ(choice.tiling.compute_cycles, 3000);
}

}  // namespace
}  // namespace nngen::testing
