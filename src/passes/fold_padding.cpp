#include <algorithm>

#include "passes/passes.h"

namespace nngen {
namespace {

// Which values are all zeros: such constants, and Expands of them.
std::vector<bool> find_zeros(const Graph& graph) {
  std::vector<bool> zeros;
  zeros.reserve(graph.values.size());
  for (const Value& value : graph.values) {
    zeros.push_back(value.constant &&
                    std::ranges::all_of(value.constant->data, [](float x) { return x == 0; }));
  }
  for (const Node& node : graph.nodes) {
    if (std::holds_alternative<Expand>(node.op)) zeros[node.output] = zeros[node.inputs[0]];
  }
  return zeros;
}

// The window that can take zeros as its padding, or null.
Window* zero_padded_window(Operator& op) {
  if (auto* conv = std::get_if<Conv>(&op)) return &conv->window;
  auto* pool = std::get_if<MaxPool>(&op);
  if (!pool) return nullptr;
  const bool unpadded = pool->window.pad_begin == Window::Pair{} && pool->window.pad_end == Window::Pair{};
  return unpadded || pool->pads_with_zero ? &pool->window : nullptr;
}

bool absorb_padding(const Graph& graph, const std::vector<bool>& zeros, Node& node, const Node& padding) {
  Window* window = zero_padded_window(node.op);
  const auto* concat = std::get_if<Concat>(&padding.op);
  if (!window || !concat || concat->axis < 2 || padding.inputs.size() < 2) return false;
  const auto holds_data = [&](ValueId value) { return !zeros[value]; };
  if (std::ranges::count_if(padding.inputs, holds_data) != 1) return false;

  const auto image = std::ranges::find_if(padding.inputs, holds_data);
  for (auto part = padding.inputs.begin(); part != padding.inputs.end(); ++part) {
    if (part == image) continue;
    (part < image ? window->pad_begin : window->pad_end)[concat->axis - 2] +=
        graph.shape(*part)[concat->axis];
  }
  if (auto* pool = std::get_if<MaxPool>(&node.op)) pool->pads_with_zero = true;
  node.inputs[0] = *image;
  absorb_earlier(node, padding);
  return true;
}

}  // namespace

void fold_padding(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  const std::vector<bool> zeros = find_zeros(graph);
  for (Node& node : graph.nodes) {
    const Node* padding = producers[node.inputs[0]];
    while (padding && absorb_padding(graph, zeros, node, *padding)) padding = producers[node.inputs[0]];
  }
}

}  // namespace nngen
