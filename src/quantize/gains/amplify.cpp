#include "quantize/gains/amplify.h"

#include <utility>

#include "ops/elementwise.h"

namespace nngen {
namespace {

class Amplifier {
 public:
  Amplifier(Decomposition& decomposition, Statistics& statistics, const Routes& routes,
            std::vector<double> gains)
      : graph_(decomposition.graph),
        hints_(decomposition.hints),
        statistics_(statistics),
        routes_(routes),
        gains_(std::move(gains)) {}

  void run() {
    for (const ValueId value : routes_.multiplied) round_factors(value);
    statistics_.resize(graph_.values.size());
    for (Node& node : std::exchange(graph_.nodes, {})) {
      const ValueId value = node.output;
      if (routes_.multiplied.contains(value)) node.output = add_plain_twin(value);
      if (const auto* conv = std::get_if<Conv>(&node.op)) rescale_filters(node, *conv);
      if (const auto* binary = std::get_if<Binary>(&node.op)) rescale_constant_operand(node, *binary);
      graph_.nodes.push_back(node);
      if (node.output != value) add_product(node.output, value);
      rescale_statistics(node, value);
    }
    statistics_.resize(graph_.values.size());
  }

 private:
  double gain(ValueId value, size_t channel) const { return gains_[routes_.at(value, channel)]; }
  bool has_gains(ValueId value) const {
    return value < std::ssize(routes_.of_value) && !routes_.of_value[value].empty();
  }

  // As a byte, a factor costs the array no pause. The grid holds 1, for pinned channels.
  void round_factors(ValueId value) {
    const std::set<int> routes(routes_.of_value[value].begin(), routes_.of_value[value].end());
    double largest = 0;
    for (const int route : routes) largest = std::max(largest, gains_[route]);
    const double per_unit = std::floor(UINT8_MAX / largest);
    for (const int route : routes)
      gains_[route] = std::max(1.0, std::round(gains_[route] * per_unit)) / per_unit;
    hints_.factors[value] = {0, UINT8_MAX / per_unit};
  }

  ValueId add_plain_twin(ValueId value) {
    graph_.values.push_back({graph_.values[value].name + ".plain", graph_.shape(value)});
    statistics_.resize(graph_.values.size());
    statistics_.back() = {.observed = statistics_[value].observed,
                          .channels = statistics_[value].channels,
                          .weight_sensitivity = statistics_[value].weight_sensitivity};
    return static_cast<ValueId>(graph_.values.size()) - 1;
  }

  void add_product(ValueId plain, ValueId value) {
    const ValueId factors = graph_.add_constant(by_channel(value, [&](size_t c) { return gain(value, c); }),
                                                graph_.values[value].name + ".gains");
    graph_.nodes.push_back({Binary{Binary::Kind::multiply}, {plain, factors}, value});
  }

  template <typename Factor>
  FloatTensor by_channel(ValueId value, Factor factor) const {
    FloatTensor tensor{Shape(graph_.shape(value).size(), 1)};
    tensor.shape[1] = graph_.shape(value)[1];
    for (int64_t c = 0; c < tensor.shape[1]; ++c) tensor.data.push_back(static_cast<float>(factor(c)));
    return tensor;
  }

  // A constant may have other readers, so it is never changed in place.
  void scale_constant(ValueId& constant, const FloatTensor& factors) {
    constant = graph_.add_constant(
        evaluate(Binary{Binary::Kind::multiply}, *graph_.values[constant].constant, factors),
        std::string(graph_.values[constant].name));
  }

  void rescale_filters(Node& node, const Conv& conv) {
    const ValueId input = node.inputs[0];
    if (!has_gains(input) && !has_gains(node.output)) return;
    const int64_t filters = graph_.shape(node.inputs[1])[0], depth = graph_.shape(node.inputs[1])[1];
    FloatTensor of_weights{{filters, depth, 1, 1}}, of_biases{{filters}};
    for (int64_t filter = 0; filter < filters; ++filter) {
      const int64_t first = filter / (filters / conv.groups) * depth;
      of_biases.data.push_back(static_cast<float>(gain(node.output, filter)));
      for (int64_t c = first; c < first + depth; ++c)
        of_weights.data.push_back(static_cast<float>(of_biases.data.back() / gain(input, c)));
    }
    scale_constant(node.inputs[1], of_weights);
    scale_constant(node.inputs[2], of_biases);
    if (auto& sensitivity = statistics_[node.output].weight_sensitivity) {
      FloatTensor rescaled = *sensitivity;
      std::ranges::transform(rescaled.data, of_weights.data, rescaled.data.begin(),
                             [](float old, float factor) { return old / (factor * factor); });
      sensitivity = std::make_shared<FloatTensor>(std::move(rescaled));
    }
  }

  void rescale_constant_operand(Node& node, const Binary& op) {
    const bool adds = op.kind == Binary::Kind::add || op.kind == Binary::Kind::subtract;
    for (const int side : {0, 1}) {
      const Value& operand = graph_.values[node.inputs[side]];
      const ValueId other = node.inputs[1 - side];
      if (!(adds ? operand.constant != nullptr : is_channel_constant(operand, graph_.shape(node.output))) ||
          (!has_gains(node.output) && (adds || !has_gains(other))))
        continue;
      scale_constant(node.inputs[side], by_channel(node.output, [&](size_t c) {
                       return gain(node.output, c) / (adds ? 1 : gain(other, c));
                     }));
    }
  }

  void rescale_statistics(const Node& node, ValueId value) {
    ValueStatistics& seen = statistics_[value];
    const bool has_channels = has_gains(value) && !seen.channels.empty();
    const bool shows_gains = is_movement(node.op) && std::ranges::any_of(node.inputs, [&](ValueId input) {
                               return changed_.contains(input);
                             });
    if (!has_channels && !shows_gains) return;
    changed_.insert(value);
    if (!has_channels) {
      // A view that no layer reads, or whose channels are all pinned: there, nothing changes.
      if (!seen.channels.empty() || seen.histogram.total() > 0) return;
      for (const ValueId input : node.inputs) seen.observed = seen.observed.with(statistics_[input].observed);
      return;
    }
    seen.observed = {0, 0};
    seen.histogram = {};
    Range limits{0, 0};
    for (size_t c = 0; c < seen.channels.size(); ++c) {
      const double by = gain(value, c);
      const auto [observed, likely, mean, mean_square, sensitivity] = seen.channels[c];
      seen.channels[c] = {observed.times(by), likely.times(by), by * mean, by * by * mean_square,
                          sensitivity / (by * by)};
      seen.observed = seen.observed.with(seen.channels[c].observed);
      limits = limits.with(seen.channels[c].likely);
    }
    seen.limits = limits;
  }

  Graph& graph_;
  Hints& hints_;
  Statistics& statistics_;
  const Routes& routes_;
  std::vector<double> gains_;
  std::set<ValueId> changed_;
};

}  // namespace

void amplify_routes(Decomposition& decomposition, Statistics& statistics, const Routes& routes,
                    std::vector<double> gains) {
  Amplifier(decomposition, statistics, routes, std::move(gains)).run();
}

}  // namespace nngen
