#include "ops/conv.h"

#include <gmock/gmock.h>

#include "tests/support/random_tensor.h"

namespace nngen {
namespace {

// The definition, for the output at (n, m, y, x).
double convolve_at(const Conv& op, const FloatTensor& in, const FloatTensor& weights, const Shape& at,
                   float pad) {
  const Window& window = op.window;
  const int64_t channels = weights.shape[1], group = at[1] / (weights.shape[0] / op.groups);
  const int64_t taps = window.kernel[0] * window.kernel[1];
  double sum = 0;
  for (int64_t i = 0; i < channels * taps; ++i) {
    const int64_t y =
        at[2] * window.stride[0] + i % taps / window.kernel[1] * window.dilation[0] - window.pad_begin[0];
    const int64_t x =
        at[3] * window.stride[1] + i % window.kernel[1] * window.dilation[1] - window.pad_begin[1];
    const int64_t plane = at[0] * in.shape[1] + group * channels + i / taps;
    const bool inside = y >= 0 && y < in.shape[2] && x >= 0 && x < in.shape[3];
    sum += weights.data[at[1] * channels * taps + i] *
           (inside ? in.data[(plane * in.shape[2] + y) * in.shape[3] + x] : pad);
  }
  return sum;
}

}  // namespace

TEST(Convolve, EveryPathMatchesTheDefinition) {
  std::mt19937 random(1);
  const FloatTensor in = testing::random_tensor({2, 4, 37, 41}, random);
  for (const Window& window : {Window{}, Window{{3, 3}, {1, 1}, {1, 1}, {1, 1}, {1, 1}},
                               Window{{2, 3}, {3, 2}, {2, 3}, {0, 2}, {3, 1}}}) {
    for (const auto& [groups, filters] : {std::pair{1, 3}, {2, 6}, {4, 4}, {4, 8}}) {
      const Conv op{window, groups};
      const FloatTensor weights =
          testing::random_tensor({filters, 4 / groups, window.kernel[0], window.kernel[1]}, random);
      const FloatTensor out = convolve(op, in, weights, 0.5F);
      const Shape strides = row_major_strides(out.shape);
      for (int64_t i = 0; i < element_count(out.shape); ++i) {
        const Shape at{i / strides[0], i / strides[1] % filters, i / strides[2] % out.shape[2],
                       i % out.shape[3]};
        ASSERT_NEAR(out.data[i], convolve_at(op, in, weights, at, 0.5F), 1e-5);
      }
    }
  }
}

TEST(MultiplyMatrices, KeepsLargeIntegersExactInDouble) {
  const Tensor<double> a{{2, 1, 2}, {1 << 30, 1, 2, 3}}, b{{2, 2, 1}, {1 << 15, 1, 4, 5}};
  EXPECT_THAT(multiply_matrices(a, b).data, ::testing::ElementsAre(0x1p45 + 1, 23));
}

}  // namespace nngen
