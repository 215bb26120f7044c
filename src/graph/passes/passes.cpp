#include "graph/passes/passes.h"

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

void absorb_earlier(Node& node, const Node& absorbed) {
  node.sources = joined_sources(absorbed.sources, node.sources);
}
void absorb_later(Node& node, const Node& absorbed) {
  node.sources = joined_sources(node.sources, absorbed.sources);
}

}  // namespace nngen
