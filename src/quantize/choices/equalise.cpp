#include "quantize/choices/equalise.h"

#include <utility>

#include "quantize/choices/channel_gains.h"

namespace nngen {
namespace {

constexpr double least_free_benefit = 1.25;  // In noise power.
constexpr double least_paid_benefit = 3;     // For a gain that takes the epilogue's second tensor.
constexpr double least_split_benefit = 10;   // For a gain that takes a pass.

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
  Equaliser(Decomposition& decomposition, const Plan& plan, const QuantizeOptions& options)
      : graph_(decomposition.graph),
        hints_(decomposition.hints),
        options_(options),
        grids_(plan.grids),
        uses_(count_uses(graph_)),
        readers_(graph_.values.size()),
        producers_(graph_.values.size()),
        takes_operand_(graph_.values.size()) {
    for (Node& node : graph_.nodes) {
      producers_[node.output] = &node;
      if (std::holds_alternative<Conv>(node.op)) readers_[node.inputs[0]].push_back(&node);
    }
    for (const FusedLayer& layer : plan.layers)
      takes_operand_[layer.output] = options.units.mix && !options.synthetic_frames &&
                                     has_epilogue(layer.core) && !layer.mixing && !layer.to_whole;
  }

  bool run(const Statistics& statistics) {
    bool changed = false;
    for (ValueId value = 0; value < std::ssize(readers_); ++value) {
      if (readers_[value].empty() || std::ssize(readers_[value]) != uses_[value]) continue;
      const auto has_own_weights = [](const Node* node) {
        return std::get<Conv>(node->op).quantized_weights;
      };
      if (grids_[value] || std::ranges::any_of(readers_[value], has_own_weights)) continue;
      changed |= split_gate(value, statistics) || equalise(value, statistics);
    }
    insert_multiplications();
    return changed;
  }

 private:
  ChannelGains gains_for(ValueId value, const std::vector<ChannelStatistics>& channels) const {
    std::vector<ChannelReader> readers;
    for (const Node* node : readers_[value])
      readers.push_back({*graph_.values[node->inputs[1]].constant, std::get<Conv>(node->op).groups});
    return choose_channel_gains(channels, readers, options_.precision);
  }

  bool equalise(ValueId value, const Statistics& statistics) {
    Node* source = source_of(value);
    if (!source && !takes_operand_[value]) return false;
    const auto [gains, benefit] = gains_for(value, statistics[value].channels);
    if (!(benefit >= (source ? least_free_benefit : least_paid_benefit))) return false;
    for (Node* reader : readers_[value]) weaken_inputs(*reader, gains);
    if (source) {
      amplify_outputs(*source, gains);
    } else {
      const ValueId product = multiply_after(value, gains);
      for (Node* reader : readers_[value]) reader->inputs[0] = product;
    }
    return true;
  }

  bool split_gate(ValueId value, const Statistics& statistics) {
    if (!options_.splits_gates || !takes_operand_[value]) return false;
    const auto [x, gate_input] = gate_of(value);
    if (!gate_input || statistics[x].channels.empty()) return false;
    std::vector<ChannelStatistics> channels = statistics[value].channels;
    for (size_t c = 0; c < channels.size(); ++c)
      channels[c].observed = channels[c].observed.with(statistics[x].channels[c].observed);
    auto [gains, benefit] = gains_for(value, channels);
    if (!(benefit >= least_split_benefit)) return false;
    for (Node* reader : readers_[value]) weaken_inputs(*reader, gains);
    amplify_outputs(*producers_[x], gains);
    for (double& gain : gains) gain = 1 / gain;
    *gate_input = multiply_after(x, gains);
    hints_.wide.insert(x);
    return true;
  }

  // If `value` is x gate(x) of a convolution's x: that x, and the operand through which the gate reads it.
  std::pair<ValueId, ValueId*> gate_of(ValueId value) const {
    Node& product = *producers_[value];
    const auto* binary = std::get_if<Binary>(&product.op);
    if (!binary || binary->kind != Binary::Kind::multiply) return {};
    for (const int side : {0, 1}) {
      const ValueId x = product.inputs[side];
      if (!producers_[x] || !std::holds_alternative<Conv>(producers_[x]->op) || uses_[x] != 2) continue;
      ValueId* link = &product.inputs[1 - side];
      while (link && *link != x) link = uses_[*link] == 1 ? only_variable(producers_[*link]) : nullptr;
      if (link && link != &product.inputs[1 - side]) return {x, link};
    }
    return {};
  }

  // Of a node that is a function of one tensor.
  ValueId* only_variable(Node* node) const {
    if (node && std::holds_alternative<Unary>(node->op)) return node->inputs.data();
    if (!node || !std::holds_alternative<Binary>(node->op)) return nullptr;
    for (const int side : {0, 1}) {
      if (is_scalar_constant(graph_.values[node->inputs[side]])) return &node->inputs[1 - side];
    }
    return nullptr;
  }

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

  ValueId multiply_after(ValueId value, const std::vector<double>& gains) {
    const ValueId factors = graph_.add_constant({{1, std::ssize(gains), 1, 1}, {gains.begin(), gains.end()}},
                                                graph_.values[value].name + ".gains");
    graph_.values.push_back(Value(graph_.values[value]));
    const auto product = static_cast<ValueId>(graph_.values.size()) - 1;
    multiplications_[value] = {Binary{Binary::Kind::multiply}, {value, factors}, product};
    return product;
  }

  void insert_multiplications() {
    for (Node& node : std::exchange(graph_.nodes, {})) {
      const auto found = multiplications_.find(node.output);
      graph_.nodes.push_back(std::move(node));
      if (found != multiplications_.end()) graph_.nodes.push_back(found->second);
    }
  }

  Graph& graph_;
  Hints& hints_;
  const QuantizeOptions& options_;
  const Grids& grids_;
  std::vector<int> uses_;
  std::vector<std::vector<Node*>> readers_;  // The convolutions that read each value.
  std::vector<Node*> producers_;
  std::vector<bool> takes_operand_;
  std::map<ValueId, Node> multiplications_;
};

}  // namespace

bool equalise_channels(Decomposition& decomposition, const Plan& plan, const Statistics& statistics,
                       const QuantizeOptions& options) {
  return Equaliser(decomposition, plan, options).run(statistics);
}

}  // namespace nngen
