#include "quantize/equalise.h"

#include <utility>

#include "quantize/channel_gains.h"

namespace nngen {
namespace {

constexpr double least_free_benefit = 1.25;  // In noise power.
constexpr double least_paid_benefit = 3;     // For a gain that takes the epilogue's second tensor.

// f(g x) = g f(x) for every g above zero.
bool passes_gain(const Operator& op) {
  const auto* unary = std::get_if<Unary>(&op);
  if (!unary) return std::holds_alternative<MaxPool>(op);
  const auto is_neutral = [](float limit) { return limit == 0 || std::isinf(limit); };
  return unary->kind == Unary::Kind::leaky_relu ||
         (unary->kind == Unary::Kind::clip && is_neutral(unary->alpha) && is_neutral(unary->beta));
}

class Equaliser {
 public:
  Equaliser(Graph& graph, const Plan& plan)
      : graph_(graph),
        uses_(count_uses(graph)),
        readers_(graph.values.size()),
        producers_(graph.values.size()),
        takes_operand_(graph.values.size()) {
    for (Node& node : graph.nodes) {
      producers_[node.output] = &node;
      if (std::holds_alternative<Conv>(node.op)) readers_[node.inputs[0]].push_back(&node);
    }
    for (const FusedLayer& layer : plan.layers)
      takes_operand_[layer.output] = has_epilogue(layer.core) && !layer.mixing;
  }

  bool run(const Statistics& statistics, Precision precision) {
    bool changed = false;
    for (ValueId value = 0; value < std::ssize(readers_); ++value) {
      if (readers_[value].empty() || std::ssize(readers_[value]) != uses_[value]) continue;
      Node* source = source_of(value);
      if (!source && !takes_operand_[value]) continue;
      std::vector<ChannelReader> readers;
      for (const Node* node : readers_[value])
        readers.push_back({*graph_.values[node->inputs[1]].constant, std::get<Conv>(node->op).groups});
      const auto [gains, benefit] = choose_channel_gains(statistics[value].channels, readers, precision);
      if (!(benefit >= (source ? least_free_benefit : least_paid_benefit))) continue;
      for (Node* reader : readers_[value]) weaken_inputs(*reader, gains);
      if (source) {
        amplify_outputs(*source, gains);
      } else {
        multiply_after(value, gains);
      }
      changed = true;
    }
    insert_multiplications();
    return changed;
  }

 private:
  // The convolution whose filters can carry a gain to `value`, if there is one.
  Node* source_of(ValueId value) const {
    Node* node = producers_[value];
    while (node && passes_gain(node->op) && uses_[node->inputs[0]] == 1) node = producers_[node->inputs[0]];
    return node && std::holds_alternative<Conv>(node->op) ? node : nullptr;
  }

  // A constant may have other readers, so it is never changed in place.
  template <typename Factor>
  void scale_constant(ValueId& constant, Factor factor_at) {
    FloatTensor tensor = *graph_.values[constant].constant;
    for (size_t i = 0; i < tensor.data.size(); ++i)
      tensor.data[i] = static_cast<float>(tensor.data[i] * factor_at(i));
    constant = graph_.add_constant(std::move(tensor), std::string(graph_.values[constant].name));
  }

  void amplify_outputs(Node& conv, const std::vector<double>& gains) {
    const size_t row = element_count(graph_.shape(conv.inputs[1])) / gains.size();
    scale_constant(conv.inputs[1], [&](size_t i) { return gains[i / row]; });
    scale_constant(conv.inputs[2], [&](size_t i) { return gains[i]; });
  }

  void weaken_inputs(Node& conv, const std::vector<double>& gains) {
    const auto weights = graph_.values[conv.inputs[1]].constant;
    const ChannelReader reader{*weights, std::get<Conv>(conv.op).groups};
    scale_constant(conv.inputs[1],
                   [&](int64_t i) { return 1 / gains[reader.channel_of(i / reader.taps())]; });
  }

  void multiply_after(ValueId value, const std::vector<double>& gains) {
    const ValueId factors = graph_.add_constant({{1, std::ssize(gains), 1, 1}, {gains.begin(), gains.end()}},
                                                graph_.values[value].name + ".gains");
    graph_.values.push_back(Value(graph_.values[value]));
    const auto product = static_cast<ValueId>(graph_.values.size()) - 1;
    multiplications_[value] = {Binary{Binary::Kind::multiply}, {value, factors}, product};
    for (Node* reader : readers_[value]) reader->inputs[0] = product;
  }

  void insert_multiplications() {
    for (Node& node : std::exchange(graph_.nodes, {})) {
      const auto found = multiplications_.find(node.output);
      graph_.nodes.push_back(std::move(node));
      if (found != multiplications_.end()) graph_.nodes.push_back(found->second);
    }
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<std::vector<Node*>> readers_;  // The convolutions that read each value.
  std::vector<Node*> producers_;
  std::vector<bool> takes_operand_;
  std::map<ValueId, Node> multiplications_;
};

}  // namespace

bool equalise_channels(Graph& graph, const Plan& plan, const Statistics& statistics, Precision precision) {
  return Equaliser(graph, plan).run(statistics, precision);
}

}  // namespace nngen
