#include "ops/integer_gemm.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace nngen {

TEST(IntegerGemm, EverySetOfInstructionsGivesThePlainSums) {
  if (integer_gemms().empty()) GTEST_SKIP() << "this processor has none of the sets";
  std::mt19937 random;
  const auto codes = [&](int count, int peak) {
    std::vector<int16_t> values(count);
    std::ranges::generate(values, [&] { return static_cast<int>(random() % (2 * peak)) - peak; });
    return values;
  };
  for (int round = 0; round < 100; ++round) {
    const int m = 1 + round % 19, n = 1 + round * 7 % 71, k = 2 + round % 11, stride = n + 3;
    const std::vector<int16_t> a = codes(m * k, 128), b = codes((k - 1) * stride + n, 32768);
    std::vector<int32_t> expected(static_cast<size_t>(m) * stride);
    for (int index = 0; index < m * n * k; ++index) {
      const int row = index / (n * k), column = index / k % n, term = index % k;
      expected[row * stride + column] += a[row * k + term] * b[term * stride + column];
    }
    for (const IntegerGemm multiply : integer_gemms()) {
      std::vector<int32_t> sums(expected.size());
      multiply({m, n, k, a.data(), b.data(), stride, sums.data(), stride});
      EXPECT_EQ(sums, expected) << m << " x " << n << " x " << k;
    }
  }
}

}  // namespace nngen
