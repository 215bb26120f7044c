#include "import/gather.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "reference/float_reference.h"

namespace nngen {
namespace {

// Checks the gather's result, and returns the number of its slices.
int64_t slices_to_gather(const Shape& indices) {
  FloatTensor positions{{100}, std::vector<float>(100)};
  std::iota(positions.data.begin(), positions.data.end(), 0);
  GraphBuilder builder;
  const Operand x = builder.add_input("x", positions.shape, ElementType::float32);
  builder.add_output("y", gather_axis(builder, x, 0, indices), x.type);
  const Graph graph = std::move(builder).finish();
  EXPECT_EQ(run_float(graph, {positions})[0].data, std::vector<float>(indices.begin(), indices.end()));
  return std::ranges::count_if(graph.nodes,
                               [](const Node& node) { return std::holds_alternative<Slice>(node.op); });
}

}  // namespace

TEST(Gather, TakesAnyIndices) {
  std::mt19937 random(1);
  for (int size = 1; size < 100; ++size) {
    Shape indices(size);
    for (int64_t& index : indices) index = random() % 3;
    EXPECT_LE(slices_to_gather(indices), size);
  }
}

TEST(Gather, UsesPeriodicStructure) {
  Shape two_of_three, each_thrice;
  for (int i = 0; i < 60; ++i) {
    two_of_three.push_back(i * 3 / 2);
    each_thrice.push_back(50 - i / 3);
  }
  EXPECT_EQ(slices_to_gather(two_of_three), 2);
  EXPECT_EQ(slices_to_gather(each_thrice), 1);
}

}  // namespace nngen
