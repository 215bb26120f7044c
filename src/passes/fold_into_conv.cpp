#include <algorithm>
#include <cmath>

#include "ops/elementwise.h"
#include "passes/passes.h"

namespace nngen {
namespace {

// Whether the constant, as it broadcasts over `shape`, varies only with the channel of the Conv's result.
bool varies_by_channel(const Shape& constant, const Shape& shape, const Shape& conv_shape) {
  if (element_count(constant) == 1) return true;
  if (shape == conv_shape) return constant == Shape{1, conv_shape[1], 1, 1};
  return constant == shape && element_count(shape) == conv_shape[1];  // A dense layer's one row, reshaped.
}

// False, with nothing changed, if the result is no convolution with finite weights.
bool fold_arithmetic(Graph& graph, Node& conv, Binary op, const FloatTensor& constant, bool constant_first) {
  using enum Binary::Kind;
  if (op.kind == min || op.kind == max || (op.kind == divide && constant_first)) return false;
  const auto apply = [&](float value, size_t channel) {
    const float other = constant.data[channel % constant.data.size()];
    return constant_first ? evaluate(op, other, value) : evaluate(op, value, other);
  };
  FloatTensor bias = *graph.values[conv.inputs[2]].constant;
  for (size_t channel = 0; channel < bias.data.size(); ++channel)
    bias.data[channel] = apply(bias.data[channel], channel);
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (!std::ranges::all_of(bias.data, is_finite)) return false;

  // The weights and bias may be shared, so the Conv gets new ones.
  const bool scales = op.kind == multiply || op.kind == divide;
  if (scales || (op.kind == subtract && constant_first)) {
    const FloatTensor factors = scales ? FloatTensor{{std::ssize(constant.data), 1, 1, 1}, constant.data}
                                       : FloatTensor{{1, 1, 1, 1}, {-1}};
    FloatTensor weights =
        evaluate(scales ? op : Binary{multiply}, *graph.values[conv.inputs[1]].constant, factors);
    if (!std::ranges::all_of(weights.data, is_finite)) return false;
    conv.inputs[1] = graph.add_constant(std::move(weights), graph.values[conv.inputs[1]].name);
  }
  conv.inputs[2] = graph.add_constant(std::move(bias), graph.values[conv.inputs[2]].name);
  return true;
}

}  // namespace

void fold_into_conv(Graph& graph) {
  const std::vector<int> uses = count_uses(graph);
  std::vector<Node*> producers = find_producers(graph);
  const auto sole_producer = [&](ValueId value) { return uses[value] == 1 ? producers[value] : nullptr; };

  for (Node& node : graph.nodes) {
    const auto* op = std::get_if<Binary>(&node.op);
    if (!op) continue;
    const bool constant_first = graph.values[node.inputs[0]].constant != nullptr;
    const auto constant = graph.values[node.inputs[constant_first ? 0 : 1]].constant;
    const ValueId x = node.inputs[constant_first ? 1 : 0];
    Node* const last = sole_producer(x);
    Node* const conv =
        last && std::holds_alternative<Reshape>(last->op) ? sole_producer(last->inputs[0]) : last;
    if (!constant || !conv || !std::holds_alternative<Conv>(conv->op)) continue;
    if (graph.shape(node.output) != graph.shape(x)) continue;
    if (!varies_by_channel(constant->shape, graph.shape(x), graph.shape(conv->output))) continue;
    if (!fold_arithmetic(graph, *conv, *op, *constant, constant_first)) continue;
    absorb_later(*conv, node);
    last->output = node.output;
    producers[node.output] = last;
    node.inputs.clear();
  }
  std::erase_if(graph.nodes, [](const Node& node) { return node.inputs.empty(); });
}

}  // namespace nngen
