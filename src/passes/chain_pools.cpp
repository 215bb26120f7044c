#include <algorithm>
#include <optional>
#include <utility>

#include "passes/passes.h"

namespace nngen {
namespace {

const Window& pool_window(const Node& node) { return std::get<MaxPool>(node.op).window; }

bool is_same_size_pool(const Node& node) {
  const auto* pool = std::get_if<MaxPool>(&node.op);
  if (!pool || pool->pads_with_zero) return false;
  const Window& window = pool->window;
  return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
    return window.stride[axis] == 1 && window.dilation[axis] == 1 &&
           window.pad_begin[axis] + window.pad_end[axis] + 1 == window.kernel[axis];
  });
}

// The window that turns the maxima of `small` into those of `large`, if one lies within the other.
std::optional<Window> widening_window(const Window& small, Window large) {
  for (const int axis : {0, 1}) {
    large.kernel[axis] -= small.kernel[axis] - 1;
    large.pad_begin[axis] -= small.pad_begin[axis];
    large.pad_end[axis] -= small.pad_end[axis];
    if (large.pad_begin[axis] < 0 || large.pad_end[axis] < 0) return std::nullopt;
  }
  return large;
}

}  // namespace

void chain_pools(Graph& graph) {
  const std::vector<Node> nodes = std::exchange(graph.nodes, {});
  std::vector<std::vector<const Node*>> pools_of(graph.values.size());
  for (const Node& node : nodes) {
    if (is_same_size_pool(node)) pools_of[node.inputs[0]].push_back(&node);
  }
  for (const Node& node : nodes) {
    if (!is_same_size_pool(node)) {
      graph.nodes.push_back(node);
      continue;
    }
    // All of a tensor's pools stand where its first one stood, smallest first.
    std::vector<const Node*> pools = std::exchange(pools_of[node.inputs[0]], {});
    std::ranges::stable_sort(pools, {}, [](const Node* pool) { return pool_window(*pool).kernel; });
    const Node* smaller = nullptr;
    for (const Node* pool : pools) {
      const auto window = smaller ? widening_window(pool_window(*smaller), pool_window(*pool)) : std::nullopt;
      graph.nodes.push_back(window ? Node{MaxPool{*window}, {smaller->output}, pool->output, pool->sources}
                                   : *pool);
      smaller = pool;
    }
  }
}

}  // namespace nngen
