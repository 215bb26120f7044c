#include "base/parallel.h"

#include <gmock/gmock.h>

#include "base/rows.h"

namespace nngen {
namespace {

TEST(Parallel, ThreadsStartTheirRowsWhereOneWalkWouldBe) {
  const Shape shape{3, 5, 7, 2}, strides{1, 1000, 30, 3};
  const auto walk = [&](int64_t element_cost) {
    Shape visited(element_count(shape), -1);
    const auto row = [&](int64_t position, int64_t length, auto offsets, auto steps) {
      for (int64_t i = 0; i < length; ++i) visited[position + i] = offsets[0] + i * steps[0];
    };
    for_each_row<1>(shape, {strides}, row, element_cost);
    return visited;
  };
  EXPECT_EQ(walk(0).back(), 2 + 4000 + 180 + 3);
  EXPECT_EQ(walk(1'000'000), walk(0));
}

TEST(Parallel, AThreadsErrorReachesTheCaller) {
  const auto fail_last = [](int64_t, int64_t last) {
    if (last == 8) throw std::range_error("last");
  };
  EXPECT_THROW(in_parallel(8, 1'000'000, fail_last), std::range_error);
}

}  // namespace
}  // namespace nngen
