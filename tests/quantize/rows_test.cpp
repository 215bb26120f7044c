#include <gtest/gtest.h>

#include "graph/graph_text.h"
#include "passes/simplify.h"
#include "quantize/quantize.h"
#include "tests/support/output_sqnr.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

// Co-simulation starts from the integer graph, so only this sees a row that is spelt out wrongly.
TEST(RandomRows, StayNearTheFloatGraph) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    const Graph graph = random_row_graph(seed);
    // An index has no decibels, nor has a centred row's sum or the logarithm of one share.
    const auto is_unfit = [&](const Node& node) {
      const auto* softmax = std::get_if<Softmax>(&node.op);
      return std::holds_alternative<Reduce>(node.op) ||
             (softmax && graph.shape(node.output)[softmax->axis] == 1);
    };
    if (std::ranges::any_of(graph.nodes, is_unfit)) continue;
    const std::vector<Frame> frames = random_frames(graph, 4, seed);
    for (const auto& [precision, least_db] : {std::pair(Precision::int8, 17), {Precision::int16, 22}}) {
      const std::vector<double> decibels =
          output_sqnr_db(graph, quantize(simplify(graph), frames, {.precision = precision}), frames);
      EXPECT_GT(decibels.back(), least_db) << "seed " << seed << "\n" << graph_text(graph);
    }
  }
}

}  // namespace
}  // namespace nngen::testing
