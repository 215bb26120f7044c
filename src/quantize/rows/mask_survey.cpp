#include "quantize/rows/mask_survey.h"

#include "base/range.h"
#include "passes/mask_terms.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

struct Seen {
  Range range{0, 0};
  bool only_hides = true;

  void add(const FloatTensor& tensor) {
    const auto [low, high] = std::ranges::minmax(tensor.data);
    range = range.with(Range{low, high});
    only_hides = only_hides &&
                 std::ranges::all_of(tensor.data, [](float x) { return x == 0 || x <= -least_hiding_depth; });
  }
};

}  // namespace

std::map<ValueId, MaskFacts> survey_masks(const Graph& graph, const FrameSource& frames) {
  constexpr double score_headroom = 2, vanishing_gap = 16;
  std::vector<const Node*> masked;
  std::map<ValueId, Seen> seen;
  for (const Node& node : graph.nodes) {
    if (!std::holds_alternative<Softmax>(node.op) || node.inputs.size() == 1) continue;
    masked.push_back(&node);
    for (const ValueId input : node.inputs) {
      Seen& operand = seen[input];
      if (const auto& constant = graph.values[input].constant) operand.add(*constant);
    }
  }
  for (size_t frame = 0; frame < frames.size() && !masked.empty(); ++frame) {
    run_float(graph, frames[frame], [&](ValueId value, const FloatTensor& tensor) {
      if (const auto found = seen.find(value); found != seen.end()) found->second.add(tensor);
    });
  }
  std::map<ValueId, MaskFacts> facts;
  double common_depth = 0;
  for (const Node* node : masked) {
    const auto [range, only_hides] = seen[node->inputs[1]];
    const bool is_computed = !graph.values[node->inputs[1]].constant;
    const double bias = !is_computed ? 0 : range.low > -least_hiding_depth ? range.magnitude() : range.high;
    const double reach =
        score_headroom * (seen[node->inputs[0]].range.magnitude() + (bias < least_hiding_depth ? bias : 0));
    const double depth = (std::isfinite(reach) ? 2 * reach : 0) + vanishing_gap;
    facts[node->output] = {depth, range.low, only_hides};
    if (is_computed) common_depth = std::max(common_depth, depth);
  }
  for (const Node* node : masked) {
    if (!graph.values[node->inputs[1]].constant) facts[node->output].depth = common_depth;
  }
  return facts;
}

}  // namespace nngen
