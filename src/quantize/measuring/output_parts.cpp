#include "quantize/measuring/output_parts.h"

#include <boost/range/adaptor/reversed.hpp>
#include <map>

#include "graph/operator_kinds.h"
#include "ops/movement.h"

namespace nngen {
namespace {

constexpr size_t most_parts = 32;  // More are the steps of a loop, and each too small to judge.

using Origins = Tensor<int32_t>;  // For each element, the value that it was joined from.

std::vector<bool> discrete_values(const Graph& graph) {
  std::vector<bool> discrete(graph.values.size());
  const auto is_settled = [&](ValueId value) { return discrete[value] || graph.values[value].constant; };
  for (const Node& node : graph.nodes) {
    const bool mixes_elements = has_epilogue(node.op) || std::holds_alternative<Softmax>(node.op);
    discrete[node.output] =
        gives_decision(node.op) || (!mixes_elements && std::ranges::all_of(node.inputs, is_settled));
  }
  return discrete;
}

// The one computed operand of an element-wise node, if it has the result's shape; otherwise -1.
ValueId mapped_operand(const Graph& graph, const Node& node) {
  if (!std::holds_alternative<Unary>(node.op) && !std::holds_alternative<Binary>(node.op)) return -1;
  const auto is_computed = [&](ValueId value) { return !graph.values[value].constant; };
  if (std::ranges::count_if(node.inputs, is_computed) != 1) return -1;
  const ValueId operand = *std::ranges::find_if(node.inputs, is_computed);
  return graph.shape(operand) == graph.shape(node.output) ? operand : -1;
}

// For each value between a Concat and an output, its origins.
std::map<ValueId, Origins> trace_origins(const Graph& graph) {
  std::vector<int> readers(graph.values.size());
  for (const Port& output : graph.outputs) ++readers[output.value];
  const auto followed = [&](const Node& node) {
    if (readers[node.output] == 0) return std::vector<ValueId>();
    const ValueId mapped = mapped_operand(graph, node);
    return is_movement(node.op) ? node.inputs : std::vector<ValueId>(mapped >= 0 ? 1 : 0, mapped);
  };
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    for (const ValueId input : followed(node)) ++readers[input];
  }

  std::map<ValueId, Origins> origins;
  for (const Node& node : graph.nodes) {
    const std::vector<ValueId> inputs = followed(node);
    if (inputs.empty() || (inputs.size() == 1 && !origins.contains(inputs[0]))) continue;
    std::vector<Origins> plain;
    plain.reserve(inputs.size());
    Operands<int32_t> operands;
    for (const ValueId input : inputs) {
      operands.push_back(origins.contains(input)
                             ? &origins[input]
                             : &plain.emplace_back(filled_tensor(graph.shape(input), input)));
    }
    origins[node.output] = std::visit(
        [&]<typename Op>(const Op& op) {
          if constexpr (MovementOperator<Op>) return move_data(op, operands);
          return *operands[0];
        },
        node.op);
    for (const ValueId input : inputs) {
      if (--readers[input] == 0) origins.erase(input);
    }
    // A slice may have one origin again, and what is computed from it is then a part of its own.
    const std::vector<int32_t>& made = origins[node.output].data;
    if (std::ranges::adjacent_find(made, std::not_equal_to()) == made.end()) origins.erase(node.output);
  }
  return origins;
}

}  // namespace

std::vector<OutputParts> find_output_parts(const Graph& graph) {
  const std::vector<bool> discrete = discrete_values(graph);
  const std::map<ValueId, Origins> origins = trace_origins(graph);
  std::vector<OutputParts> outputs;
  for (const Port& output : graph.outputs) {
    OutputParts& parts = outputs.emplace_back(OutputParts{.is_discrete = discrete[output.value]});
    const auto found = origins.find(output.value);
    if (found == origins.end() || parts.is_discrete) continue;
    std::map<ValueId, int16_t> numbers;
    for (const ValueId origin : found->second.data) {
      const auto [entry, is_new] = numbers.try_emplace(origin, numbers.size());
      if (is_new) parts.names.push_back(graph.values[origin].name);
      parts.of_element.push_back(entry->second);
      if (numbers.size() > most_parts) break;
    }
    if (numbers.size() > most_parts) parts = {};
  }
  return outputs;
}

}  // namespace nngen
