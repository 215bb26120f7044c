#include <boost/range/adaptor/reversed.hpp>
#include <utility>

#include "graph/operator_kinds.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr size_t longest_way_to_shares = 16;

// The nodes from a Log's input back to a Softmax, which is the last; none if something else lies between.
std::vector<const Node*> way_to_shares(const Graph& graph, const std::vector<Node*>& producers,
                                       ValueId value) {
  std::vector<const Node*> way;
  while (producers[value] && way.size() < longest_way_to_shares) {
    const Node& node = *way.emplace_back(producers[value]);
    if (const auto* softmax = std::get_if<Softmax>(&node.op))
      return softmax->logarithm ? std::vector<const Node*>{} : way;
    std::vector<ValueId> variables = node.inputs;
    std::erase_if(variables, [&](ValueId input) { return is_scalar_constant(graph.values[input]); });
    const bool is_view = is_movement(node.op) && node.inputs.size() == 1;
    if (variables.size() != 1 || !(is_view || is_element_wise(node.op)) || grid_of(node.op)) break;
    value = variables[0];
  }
  return {};
}

// The views come first, so that Exp, the functions and Log make one table.
void take_logarithm_early(Graph& graph, const Node& log, const std::vector<const Node*>& way) {
  const Node& softmax = *way.back();
  ValueId value =
      add_moved_node(graph, Softmax{std::get<Softmax>(softmax.op).axis, true}, softmax.inputs, softmax);
  std::vector<const Node*> functions;
  for (const Node* node : boost::adaptors::reverse(way)) {
    if (is_movement(node->op)) value = add_moved_node(graph, node->op, {value}, *node);
    if (is_element_wise(node->op)) functions.push_back(node);
  }
  if (functions.empty()) {
    graph.nodes.back().output = log.output;
    absorb_later(graph.nodes.back(), log);
    return;
  }
  value = add_moved_node(graph, Unary{Unary::Kind::exp}, {value}, softmax);
  for (const Node* node : functions) {
    std::vector<ValueId> operands;
    for (const ValueId input : node->inputs) {
      const auto constant = graph.values[input].constant;
      operands.push_back(constant ? graph.add_constant({Shape(graph.shape(value).size(), 1), constant->data})
                                  : value);
    }
    value = add_moved_node(graph, node->op, operands, *node);
  }
  graph.nodes.push_back({log.op, {value}, log.output, log.sources});
}

}  // namespace

void keep_small_shares(Graph& graph) {
  const std::vector<Node*> producers = find_producers(graph);
  for (const Node& node : std::exchange(graph.nodes, {})) {
    const auto* unary = std::get_if<Unary>(&node.op);
    const bool is_log = unary && unary->kind == Unary::Kind::log;
    const auto way = is_log ? way_to_shares(graph, producers, node.inputs[0]) : std::vector<const Node*>{};
    if (way.empty()) {
      graph.nodes.push_back(node);
    } else {
      take_logarithm_early(graph, node, way);
    }
  }
}

}  // namespace nngen
