#include "ops/evaluate.h"

#include <gmock/gmock.h>

#include <cmath>

namespace nngen {
namespace {

using ::testing::ElementsAre;

const FloatTensor two_rows{{2, 3}, {1, 5, 5, -4, -2, -6}};

std::vector<float> on_two_rows(const Operator& op) { return evaluate_operator(op, {&two_rows}).data; }

}  // namespace

TEST(Evaluate, MovesData) {
  EXPECT_THAT(on_two_rows(Transpose{{1, 0}}), ElementsAre(1, -4, 5, -2, 5, -6));
  EXPECT_THAT(on_two_rows(Slice{{1, 2}, {-1, -2}, {2, 2}}), ElementsAre(-6, -4, 5, 1));
  const FloatTensor column{{2, 1}, {7, 8}};
  EXPECT_THAT(evaluate_operator(Expand{{2, 2}}, {&column}).data, ElementsAre(7, 7, 8, 8));
  EXPECT_THAT(evaluate_operator(Concat{1}, {&column, &two_rows}).data,
              ElementsAre(7, 1, 5, 5, 8, -4, -2, -6));
}

TEST(Evaluate, BroadcastsBothOperands) {
  const FloatTensor column{{2, 1}, {10, 20}}, row{{1, 3}, {1, 2, 3}};
  const Binary subtract{Binary::Kind::subtract};
  EXPECT_THAT(evaluate_operator(subtract, {&column, &row}).data, ElementsAre(9, 8, 7, 19, 18, 17));
  EXPECT_THAT(evaluate_operator(subtract, {&row, &column}).data, ElementsAre(-9, -8, -7, -19, -18, -17));
}

TEST(Evaluate, Reduces) {
  EXPECT_THAT(on_two_rows(Reduce{Reduce::Kind::mean, {0}}), ElementsAre(-1.5, 1.5, -0.5));
  EXPECT_THAT(on_two_rows(Reduce{Reduce::Kind::max, {1}}), ElementsAre(5, -2));
  EXPECT_THAT(on_two_rows(Reduce{Reduce::Kind::arg_max, {1}}), ElementsAre(1, 1));
  EXPECT_THAT(on_two_rows(Reduce{Reduce::Kind::arg_max, {1}, true}), ElementsAre(2, 1));
}

TEST(Evaluate, LargeValuesDoNotOverflow) {
  const FloatTensor large{{2}, {1000, 1000}};
  EXPECT_THAT(evaluate_operator(Softmax{0}, {&large}).data, ElementsAre(0.5, 0.5));
  EXPECT_FLOAT_EQ(evaluate_operator(Softmax{0, true}, {&large}).data[0], std::log(0.5F));
  EXPECT_EQ(evaluate_operator(Unary{Unary::Kind::softplus}, {&large}), large);
}

TEST(Evaluate, OnlyAFoldedPadWinsAMaximum) {
  const FloatTensor x{{1, 1, 1, 2}, {-1, -2}};
  const Window window{.kernel = {1, 2}, .pad_end = {0, 1}};
  EXPECT_THAT(evaluate_operator(MaxPool{window}, {&x}).data, ElementsAre(-1, -2));
  EXPECT_THAT(evaluate_operator(MaxPool{window, true}, {&x}).data, ElementsAre(-1, 0));
}

}  // namespace nngen
