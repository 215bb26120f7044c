#include <gtest/gtest.h>

#include "ramplan/ring.h"
#include "ramplan/slots.h"
#include "ramplan/temporaries.h"

namespace nngen {

TEST(Temporaries, ShareAddressesOnlyWhenTheirLivesDoNotMeet) {
  EXPECT_EQ(place_temporaries({{100, {0, 2}}, {64, {1, 3}}, {90, {2, 4}}}, 4).addresses,
            (std::vector<int64_t>{0, 128, 0}));
}

TEST(Ring, ForgetsABlockOnceAnyOfItIsOverwritten) {
  Ring ring(8);
  EXPECT_TRUE(ring.find_or_take(0, 4).needs_loading);
  EXPECT_EQ(ring.find_or_take(1, 4).first, 4);
  EXPECT_FALSE(ring.find_or_take(0, 4).needs_loading);
  EXPECT_EQ(ring.find_or_take(2, 1).first, 0);
  EXPECT_TRUE(ring.find_or_take(0, 4).needs_loading);
}

TEST(Ring, ReloadsOnlyTheExcessOfACycle) {
  constexpr int blocks = 9, steps = 20;
  Ring ring(8 * 4);
  int loads = 0;
  for (int kernel = 0; kernel < blocks * steps; ++kernel)
    loads += ring.find_or_take(kernel % blocks, 4, kernel, blocks * steps).needs_loading;
  EXPECT_GE(loads, blocks + steps - 1);
  EXPECT_LE(loads, blocks + 2 * steps);
}

TEST(Slots, TakeTheirOwnBanksWhileThereAreEnough) {
  const Hardware hardware{.banks = 3, .bank_words = 4};
  const SlotSpace space({{0, 16}}, hardware);
  EXPECT_EQ(space.fit({16, 16}), SlotFit::own_banks);
  EXPECT_EQ(space.fit({16, 16, 16}), SlotFit::sharing_banks);
  EXPECT_EQ(space.fit({100, 100}), SlotFit::no);
  EXPECT_EQ(space.place({16, 16}, 1, {{128, 144}}), (SmallVector<int64_t>{64, 128}));
}

}  // namespace nngen
