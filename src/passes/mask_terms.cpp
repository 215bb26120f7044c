#include "passes/mask_terms.h"

#include <boost/range/adaptor/reversed.hpp>

#include "graph/operator_kinds.h"

namespace nngen {

std::optional<ScalarStep> as_scalar_step(const Graph& graph, const Node& node) {
  const auto* binary = std::get_if<Binary>(&node.op);
  if (!binary) return std::nullopt;
  const bool constant_first = !is_scalar_constant(graph.values[node.inputs[1]]);
  const Value& constant = graph.values[node.inputs[constant_first ? 0 : 1]];
  if (!is_scalar_constant(constant)) return std::nullopt;
  const ValueId input = node.inputs[constant_first ? 1 : 0];
  const double number = constant.constant->data[0];
  using enum Binary::Kind;
  if (binary->kind == add) return ScalarStep{input, 1, number};
  if (binary->kind == subtract)
    return constant_first ? ScalarStep{input, -1, number} : ScalarStep{input, 1, -number};
  if (binary->kind == multiply || binary->kind == gate) return ScalarStep{input, number};
  if (binary->kind == divide && !constant_first) return ScalarStep{input, 1 / number};
  return std::nullopt;
}

std::vector<bool> find_softmax_terms(const Graph& graph, SoftmaxOperands operands) {
  std::vector<bool> found(graph.values.size(), true);
  for (const Port& output : graph.outputs) found[output.value] = false;
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    const auto* unary = std::get_if<Unary>(&node.op);
    const bool passes_on = is_movement(node.op) || std::holds_alternative<Binary>(node.op) ||
                           (unary && unary->kind == Unary::Kind::clip);
    for (size_t index = 0; index < node.inputs.size(); ++index) {
      const bool arrives =
          std::holds_alternative<Softmax>(node.op) && (index == 1 || operands == SoftmaxOperands::all);
      if (!arrives && !(passes_on && found[node.output])) found[node.inputs[index]] = false;
    }
  }
  return found;
}

}  // namespace nngen
