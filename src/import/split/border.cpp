// The border is a minimum cut, in which a tensor costs one if its maker and its readers are not all on one
// side. Nodes with products stay in the accelerator, and so does any other unless moving it saves a crossing.
#include "import/split/border.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/pending/disjoint_sets.hpp>

namespace nngen::onnx_import {
namespace {

constexpr double least_island_macs = 100'000;
constexpr int64_t never_cut = int64_t{1} << 40;

// A tensor that a node makes: that node first, then those that read it.
struct Link {
  std::vector<size_t> nodes;
  bool may_cross = true;
};

std::vector<Link> links_of(const Survey& survey) {
  std::vector<Link> links;
  std::map<std::string, size_t> places;
  for (size_t index = 0; index < survey.nodes.size(); ++index) {
    const ModelNode& node = *survey.nodes[index].node;
    for (const std::string& input : survey.computed(node.inputs)) {
      if (places.contains(input)) links[places[input]].nodes.push_back(index);
    }
    for (const std::string& output : survey.computed(node.outputs)) {
      places[output] = links.size();
      links.push_back({{index}, survey.tensors.at(output).may_cross});
    }
  }
  return links;
}

class FlowNetwork {
 public:
  explicit FlowNetwork(size_t vertices) : graph_(vertices) {}

  size_t add_vertex() { return boost::add_vertex(graph_); }

  void connect(size_t from, size_t to, int64_t capacity) {
    const Edge forward = boost::add_edge(from, to, Pipe{capacity}, graph_).first;
    const Edge backward = boost::add_edge(to, from, Pipe{0, 0, forward}, graph_).first;
    graph_[forward].reverse = backward;
  }

  // The fewest vertices that a minimum cut leaves with the sink are white.
  std::vector<boost::default_color_type> cut(size_t source, size_t sink) {
    std::vector<boost::default_color_type> sides(boost::num_vertices(graph_));
    boost::boykov_kolmogorov_max_flow(graph_, get(&Pipe::capacity, graph_), get(&Pipe::residual, graph_),
                                      get(&Pipe::reverse, graph_), sides.data(),
                                      get(boost::vertex_index, graph_), source, sink);
    return sides;
  }

 private:
  using Edge = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::bidirectionalS>::edge_descriptor;
  struct Pipe {
    int64_t capacity = 0, residual = 0;
    Edge reverse;
  };
  boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property, Pipe> graph_;
};

// With a cost of 0, only what cannot cross moves a node.
void move_by_minimum_cut(std::vector<SurveyedNode>& nodes, const std::vector<Link>& links,
                         int64_t crossing_cost) {
  FlowNetwork network(nodes.size());
  const size_t accelerator = network.add_vertex(), host = network.add_vertex();
  for (size_t index = 0; index < nodes.size(); ++index) {
    const SurveyedNode& each = nodes[index];
    const bool is_unknown_to_host = each.node->type.find('.') != std::string::npos;
    if (each.is_on_host()) {
      network.connect(index, host, never_cut);
    } else if (each.macs > 0 || is_unknown_to_host) {
      network.connect(accelerator, index, std::ssize(links) + 1);
    }
  }
  for (const Link& link : links) {
    const size_t entry = network.add_vertex(), exit = network.add_vertex();
    network.connect(entry, exit, link.may_cross ? crossing_cost : never_cut);
    for (const size_t node : link.nodes) {
      network.connect(node, entry, never_cut);
      network.connect(exit, node, never_cut);
    }
  }
  const auto sides = network.cut(accelerator, host);
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (sides[index] == boost::white_color && !nodes[index].is_on_host())
      nodes[index].reason = "it saves a crossing";
  }
}

// Returns whether there was any.
bool move_small_islands(std::vector<SurveyedNode>& nodes, const std::vector<Link>& links) {
  boost::disjoint_sets_with_storage<> islands(nodes.size());
  for (const Link& link : links) {
    for (const size_t node : link.nodes) {
      if (!nodes[node].is_on_host() && !nodes[link.nodes[0]].is_on_host())
        islands.union_set(node, link.nodes[0]);
    }
  }
  struct Island {
    double macs = 0;
    bool reads_host = false, feeds_host = false;
  };
  std::vector<Island> facts(nodes.size());
  for (size_t index = 0; index < nodes.size(); ++index)
    facts[islands.find_set(index)].macs += nodes[index].macs;
  for (const Link& link : links) {
    for (const size_t reader : link.nodes) {
      facts[islands.find_set(reader)].reads_host |= nodes[link.nodes[0]].is_on_host();
      facts[islands.find_set(link.nodes[0])].feeds_host |= nodes[reader].is_on_host();
    }
  }
  bool has_moved = false;
  for (size_t index = 0; index < nodes.size(); ++index) {
    const Island& island = facts[islands.find_set(index)];
    if (nodes[index].is_on_host() || !island.reads_host || !island.feeds_host ||
        island.macs >= least_island_macs)
      continue;
    nodes[index].reason = "it lies between host nodes, with few MACs";
    has_moved = true;
  }
  return has_moved;
}

}  // namespace

void choose_border(Survey& survey) {
  const std::vector<Link> links = links_of(survey);
  const auto accept = [&](const std::vector<SurveyedNode>& nodes) {
    if (!std::ranges::all_of(nodes, &SurveyedNode::is_on_host)) survey.nodes = nodes;
  };
  move_by_minimum_cut(survey.nodes, links, 0);
  std::vector<SurveyedNode> nodes = survey.nodes;
  do {
    move_by_minimum_cut(nodes, links, 1);
    accept(nodes);
  } while (move_small_islands(nodes, links));
}

}  // namespace nngen::onnx_import
