#include "quantize/gains/gates.h"

#include <utility>

namespace nngen {
namespace {

// The function between a convolution and its layer's output.
class GateFinder {
 public:
  struct Gate {
    size_t entry;  // The node through which the gate reads x.
    ValueId x;
    std::vector<size_t> shifts;  // The nodes that add a number to the product.
  };

  explicit GateFinder(const Graph& graph)
      : graph_(graph), uses_(count_uses(graph)), producers_(graph.values.size(), none) {
    for (size_t index = 0; index < graph.nodes.size(); ++index) producers_[graph.nodes[index].output] = index;
  }

  std::optional<Gate> of(const FusedLayer& layer) const {
    if (!layer.weights || std::get<Conv>(layer.core).quantized_weights || !layer.activation || layer.mixing ||
        layer.activation->function.rounds() || graph_.shape(layer.output)[1] == 1)
      return std::nullopt;
    const ValueId x = layer.activation->input;
    std::vector<size_t> shifts;
    size_t last = producers_[before_scalings(layer.output)];
    while (last != none && is_shift(graph_.nodes[last])) {
      shifts.push_back(last);
      last = producers_[before_scalings(only_variable(graph_.nodes[last]))];
    }
    if (last == none) return std::nullopt;
    const Node& product = graph_.nodes[last];
    if (uses_[x] != 2 || !is_product(product)) return std::nullopt;
    for (const int side : {0, 1}) {
      if (before_scalings(product.inputs[side]) != x) continue;
      size_t entry = none;
      ValueId link = product.inputs[1 - side];
      while (link >= 0 && link != x) {
        entry = producers_[link];
        link = uses_[link] == 1 && entry != none ? only_variable(graph_.nodes[entry]) : -1;
      }
      if (link == x && entry != none) return Gate{entry, x, shifts};
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t none = SIZE_MAX;

  static bool is_product(const Node& node) {
    const auto* binary = std::get_if<Binary>(&node.op);
    return binary && binary->kind == Binary::Kind::multiply;
  }

  bool is_shift(const Node& node) const {
    const auto* binary = std::get_if<Binary>(&node.op);
    return binary && binary->kind == Binary::Kind::add && only_variable(node) >= 0;
  }

  // Of a node that is a function of one tensor; otherwise -1.
  ValueId only_variable(const Node& node) const {
    if (std::holds_alternative<Unary>(node.op)) return node.inputs[0];
    if (!std::holds_alternative<Binary>(node.op)) return -1;
    for (const int side : {0, 1}) {
      if (is_scalar_constant(graph_.values[node.inputs[side]])) return node.inputs[1 - side];
    }
    return -1;
  }

  ValueId before_scalings(ValueId value) const {
    while (producers_[value] != none) {
      const Node& node = graph_.nodes[producers_[value]];
      if (!is_product(node) || only_variable(node) < 0) break;
      value = only_variable(node);
    }
    return value;
  }

  const Graph& graph_;
  std::vector<int> uses_;
  std::vector<size_t> producers_;
};

// So that the gains can pass.
void give_each_channel_its_term(Graph& graph, Node& shift) {
  for (ValueId& input : shift.inputs) {
    if (const Value term = graph.values[input]; term.constant)
      input = graph.add_constant(
          filled_tensor({1, graph.shape(shift.output)[1], 1, 1}, term.constant->data[0]), term.name);
  }
}

}  // namespace

std::map<ValueId, double> table_noise_of_gates(const Graph& graph, const Plan& plan,
                                               const Statistics& statistics) {
  // The table's input and output have 15 bits and a sign, with headroom, and each is rounded.
  constexpr double range_over_noise = 25000;
  const GateFinder finder(graph);
  std::map<ValueId, double> noise;
  for (const FusedLayer& layer : plan.layers) {
    if (!finder.of(layer)) continue;
    const ValueStatistics& result = statistics[layer.output];
    for (const ChannelStatistics& channel : result.channels)
      noise[layer.output] +=
          channel.sensitivity * std::pow(result.observed.magnitude() / range_over_noise, 2);
  }
  return noise;
}

// A product with ones is all it takes: it ends the convolution's layer, and later takes the gains off again.
void split_gates(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                 const std::set<ValueId>& layer_outputs) {
  Graph& graph = decomposition.graph;
  std::map<size_t, ValueId> entries;
  std::vector<size_t> shifts;
  const GateFinder finder(graph);
  for (const FusedLayer& layer : plan.layers) {
    const auto gate = layer_outputs.contains(layer.output) && !plan.repeats.contains(layer.output)
                          ? finder.of(layer)
                          : std::nullopt;
    if (!gate) continue;
    entries[gate->entry] = gate->x;
    shifts.insert(shifts.end(), gate->shifts.begin(), gate->shifts.end());
  }
  for (const size_t shift : shifts) give_each_channel_its_term(graph, graph.nodes[shift]);
  statistics.resize(graph.values.size());
  std::vector<Node> nodes = std::exchange(graph.nodes, {});
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (const auto found = entries.find(index); found != entries.end()) {
      const ValueId x = found->second;
      const std::string name = graph.values[x].name;
      const ValueId ones =
          graph.add_constant(filled_tensor<float>({1, graph.shape(x)[1], 1, 1}, 1), name + ".gains");
      const ValueId copy = graph.add_node(Binary{Binary::Kind::multiply}, {x, ones});
      graph.values[copy].name = name + ".gate";
      std::ranges::replace(nodes[index].inputs, x, copy);
      statistics.resize(graph.values.size());
      statistics[copy] = {.observed = statistics[x].observed, .channels = statistics[x].channels};
      statistics[x].limits = statistics[x].observed;
      decomposition.hints.wide.insert(x);
    }
    graph.nodes.push_back(std::move(nodes[index]));
  }
}

}  // namespace nngen
