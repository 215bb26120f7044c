#include "quantize/calibration/masks.h"

#include "ops/elementwise.h"

namespace nngen {

bool limit_masks(Decomposition& decomposition, const Statistics& statistics) {
  constexpr double score_headroom = 2, vanishing_gap = 16;
  auto& [graph, hints] = decomposition;
  for (Node& node : graph.nodes) {
    const auto found = hints.masked.find(node.output);
    if (found == hints.masked.end()) continue;
    const double depth = 2 * score_headroom * statistics[found->second].observed.magnitude() + vanishing_gap;
    const Value mask = graph.values[node.inputs[1]];
    const Unary limit{Unary::Kind::clip, static_cast<float>(-depth), 0};
    node.inputs[1] = graph.add_constant(evaluate(limit, *mask.constant), mask.name);
  }
  return !hints.masked.empty();
}

}  // namespace nngen
