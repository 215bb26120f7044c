#include "passes/passes.h"

#include <algorithm>

namespace nngen {
namespace {

// Bounded, so that a long chain of folded nodes is not quadratic.
std::vector<std::string> joined_sources(std::vector<std::string> first,
                                        const std::vector<std::string>& second) {
  constexpr size_t most_sources = 64;
  for (const std::string& name : second) {
    if (first.size() < most_sources && std::ranges::count(first, name) == 0) first.push_back(name);
  }
  return first;
}

}  // namespace

std::vector<Node*> find_producers(Graph& graph) {
  std::vector<Node*> producers(graph.values.size());
  for (Node& node : graph.nodes) producers[node.output] = &node;
  return producers;
}

bool is_element_wise(const Operator& op) {
  return std::holds_alternative<Unary>(op) || std::holds_alternative<Binary>(op);
}

bool is_binary(const Operator& op, Binary::Kind kind) {
  const auto* binary = std::get_if<Binary>(&op);
  return binary && binary->kind == kind;
}

bool can_take_element_wise(const Operator& op) {
  if (const auto* reduce = std::get_if<Reduce>(&op)) {
    return reduce->kind == Reduce::Kind::sum || reduce->kind == Reduce::Kind::mean;
  }
  return is_element_wise(op) || std::holds_alternative<Conv>(op) || std::holds_alternative<MatMul>(op);
}

std::vector<bool> find_function_inputs(const Graph& graph) {
  std::vector<bool> found(graph.values.size(), true);
  std::vector<ValueId> roots(graph.values.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const Node& node : graph.nodes) {
    std::vector<ValueId> computed = node.inputs;
    std::erase_if(computed, [&](ValueId input) { return graph.values[input].constant != nullptr; });
    const auto follows_the_first = [&](ValueId input) {
      return roots[input] == roots[computed[0]] && graph.shape(input) == graph.shape(node.output);
    };
    if (is_element_wise(node.op) && !computed.empty() && std::ranges::all_of(computed, follows_the_first)) {
      roots[node.output] = roots[computed[0]];
    } else {
      for (const ValueId input : computed) found[input] = false;
    }
  }
  for (const Port& port : graph.outputs) found[port.value] = false;
  return found;
}

ValueId add_moved_node(Graph& graph, Operator op, std::vector<ValueId> operands, const Node& original) {
  const ValueId value = graph.add_node(std::move(op), std::move(operands), original.sources);
  graph.values[value].name = graph.values[original.output].name;
  return value;
}

void absorb_earlier(Node& node, const Node& absorbed) {
  node.sources = joined_sources(absorbed.sources, node.sources);
}
void absorb_later(Node& node, const Node& absorbed) {
  node.sources = joined_sources(node.sources, absorbed.sources);
}

}  // namespace nngen
