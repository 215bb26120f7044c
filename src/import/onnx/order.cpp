#include "import/onnx/order.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <unordered_map>

#include "base/error.h"

namespace nngen::onnx_import {
namespace {

// An edge leads from a node to one that it reads.
using Dependencies = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;
using Producers = std::unordered_map<std::string, size_t>;

constexpr size_t given_by_model = SIZE_MAX;

Producers find_producers(const ParsedModel& model) {
  Producers producers;
  const auto define = [&](const std::string& name, size_t producer) {
    if (!name.empty() && !producers.emplace(name, producer).second)
      refuse("the tensor '{}' is defined twice", name);
  };
  for (const auto& [name, tensor] : model.initializers) define(name, given_by_model);
  for (const ModelPort& input : model.inputs) define(input.name, given_by_model);
  for (size_t node = 0; node < model.nodes.size(); ++node) {
    for (const std::string& output : model.nodes[node].outputs) define(output, node);
  }
  return producers;
}

Dependencies find_dependencies(const ParsedModel& model, const Producers& producers) {
  Dependencies dependencies(model.nodes.size());
  for (size_t node = 0; node < model.nodes.size(); ++node) {
    for (const std::string& input : model.nodes[node].inputs) {
      const auto found = producers.find(input);
      if (found != producers.end() && found->second != given_by_model)
        add_edge(node, found->second, dependencies);
    }
  }
  return dependencies;
}

struct NodeCollector : boost::default_dfs_visitor {
  const ParsedModel& model;
  std::vector<size_t>& finished;

  void finish_vertex(size_t node, const Dependencies&) const { finished.push_back(node); }
  void back_edge(Dependencies::edge_descriptor edge, const Dependencies& graph) const {
    refuse("the graph has a cycle through node '{}'", model.nodes[source(edge, graph)].name);
  }
};

// All that the roots depend on, each node after what it reads.
std::vector<size_t> walk_back(const ParsedModel& model, const Dependencies& graph,
                              const std::vector<size_t>& roots) {
  std::vector<size_t> finished;
  std::vector<boost::default_color_type> colours(model.nodes.size(), boost::white_color);
  for (const size_t root : roots) {
    if (colours[root] != boost::white_color) continue;
    boost::depth_first_visit(graph, root, NodeCollector{{}, model, finished}, colours.data());
  }
  return finished;
}

}  // namespace

std::vector<const ModelNode*> needed_nodes(const ParsedModel& model,
                                           const std::vector<std::string>& tensors) {
  const Producers producers = find_producers(model);
  const Dependencies dependencies = find_dependencies(model, producers);
  std::vector<size_t> roots;
  for (const std::string& name : tensors) {
    const auto found = producers.find(name);
    if (found == producers.end()) refuse("the model has no tensor '{}' to give as an output", name);
    if (found->second != given_by_model) roots.push_back(found->second);
  }
  std::vector<size_t> needed = walk_back(model, dependencies, roots);
  std::ranges::sort(needed);

  std::vector<const ModelNode*> order;
  for (const size_t index : walk_back(model, dependencies, needed)) {
    const ModelNode& node = model.nodes[index];
    for (const std::string& input : node.inputs) {
      if (!input.empty() && !producers.contains(input)) {
        refuse("node '{}' reads the tensor '{}', which nothing defines", node.name, input);
      }
    }
    order.push_back(&node);
  }
  return order;
}

}  // namespace nngen::onnx_import
