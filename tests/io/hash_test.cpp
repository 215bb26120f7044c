#include "io/hash.h"

#include <gtest/gtest.h>

TEST(Hash, MatchesTheStandardsExample) {
  EXPECT_EQ(nngen::sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
