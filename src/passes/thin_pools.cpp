#include "passes/passes.h"

namespace nngen {

void thin_pools(Graph& graph) {
  std::vector<Window::Pair> radii(graph.values.size(), {0, 0});  // Of the maxima that a value holds already.
  for (Node& node : graph.nodes) {
    auto* pool = std::get_if<MaxPool>(&node.op);
    if (!pool || pool->pads_with_zero) continue;
    Window& window = pool->window;
    const Window::Pair radius = window.pad_begin, known = radii[node.inputs[0]];
    if (window !=
        Window{.kernel = {2 * radius[0] + 1, 2 * radius[1] + 1}, .pad_begin = radius, .pad_end = radius})
      continue;
    for (const int axis : {0, 1}) {
      // With a longer step, the last tap inside the tensor might not reach its border.
      int64_t step = std::clamp<int64_t>(radius[axis], 1, known[axis] + 1);
      while (radius[axis] % step != 0) --step;
      window.dilation[axis] = step;
      window.kernel[axis] = 2 * radius[axis] / step + 1;
      radii[node.output][axis] = known[axis] + radius[axis];
    }
  }
}

}  // namespace nngen
