#include "quantize/calibration/effort.h"

namespace nngen {

double float_run_work(const Graph& graph) {
  constexpr double macs_per_element = 50;  // What making and moving one value costs.
  double work = 1;
  for (const Node& node : graph.nodes) {
    double macs = macs_per_element;
    if (std::holds_alternative<Conv>(node.op)) {
      const Shape& weights = graph.shape(node.inputs[1]);
      macs += static_cast<double>(weights[1] * weights[2] * weights[3]);
    }
    work += macs * static_cast<double>(element_count(graph.shape(node.output)));
  }
  return work;
}

FrameSource affordable_sample(const Graph& graph, const FrameSource& frames, double budget, size_t fewest,
                              size_t most) {
  const auto affordable = static_cast<size_t>(std::min<double>(budget / float_run_work(graph), most));
  const size_t count = std::min(frames.size(), std::max(fewest, affordable));
  return {count, [frames, count](size_t index) { return frames[index * frames.size() / count]; }};
}

}  // namespace nngen
