#include "quantize/calibration/sensitivity.h"

#include <boost/range/adaptor/reversed.hpp>
#include <random>

#include "ops/elementwise.h"
#include "ops/gradient.h"
#include "quantize/calibration/effort.h"
#include "quantize/calibration/padding.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

constexpr double sensitivity_budget = 1.5e10;
constexpr size_t fewest_probes = 4, most_probes_worthwhile = 32;
constexpr int64_t most_held_elements = int64_t{1} << 28;  // The way back needs every value of a frame.

double energy_of(const ValueStatistics& seen, const Shape& shape) {
  double total = 0;
  for (const ChannelStatistics& channel : seen.channels) total += channel.mean_square;
  return seen.channels.empty() ? 0 : total / seen.channels.size() * element_count(shape);
}

// The values that are moved into outputs. An index or a comparison has no slope, so what it reads counts.
std::set<ValueId> judged_values(const Graph& graph) {
  std::set<ValueId> judged;
  for (const Port& output : graph.outputs) judged.insert(output.value);
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    const bool decides = gives_decision(node.op);
    if (((is_movement(node.op) || decides) && judged.erase(node.output) > 0) || decides)
      judged.insert(node.inputs.begin(), node.inputs.end());
  }
  std::erase_if(judged, [&](ValueId value) { return graph.values[value].constant != nullptr; });
  return judged;
}

double finite_or_zero(double value) { return std::isfinite(value) ? value : 0; }

class BackwardPasses {
 public:
  BackwardPasses(const Graph& graph, const Hints& hints, Statistics& statistics, size_t frames)
      : graph_(graph),
        hints_(hints),
        statistics_(statistics),
        judged_(judged_values(graph)),
        share_(1.0 / frames),
        weights_(graph.values.size()) {}

  void add(const Frame& frame) {
    values_.assign(graph_.values.size(), {});
    gradients_.assign(graph_.values.size(), {});
    PaddedTokens padding(hints_);
    run_float(graph_, frame, [&](ValueId value, const FloatTensor& tensor) {
      values_[value] = tensor;
      padding.observe(value, tensor);
    });
    for (const ValueId value : judged_) seed(value, padding);
    for (const Node& node : boost::adaptors::reverse(graph_.nodes)) {
      if (!gradients_[node.output].data.empty()) go_back_through(node);
      values_[node.output] = gradients_[node.output] = {};
    }
    for (const Port& input : graph_.inputs) add_channel_sensitivities(input.value);
  }

  void finish() && {
    for (size_t value = 0; value < weights_.size(); ++value) {
      if (!weights_[value].data.empty())
        statistics_[value].weight_sensitivity = std::make_shared<FloatTensor>(std::move(weights_[value]));
    }
  }

 private:
  void seed(ValueId value, const PaddedTokens& padding) {
    const double energy = energy_of(statistics_[value], graph_.shape(value));
    if (!(energy > 0)) return;
    const auto size = static_cast<float>(1 / std::sqrt(energy * judged_.size()));
    gradients_[value] = filled_tensor<float>(graph_.shape(value));
    for (float& element : gradients_[value].data) element = (random_() & 1024) != 0 ? size : -size;
    if (std::optional<FloatTensor> real = padding.real_tokens(graph_.shape(value))) {
      const float share =
          std::reduce(real->data.begin(), real->data.end()) / static_cast<float>(real->data.size());
      for (float& token : real->data) token /= std::sqrt(share);
      gradients_[value] = evaluate(Binary{Binary::Kind::multiply}, gradients_[value], *real);
    }
  }

  void go_back_through(const Node& node) {
    add_channel_sensitivities(node.output);
    if (const auto* conv = std::get_if<Conv>(&node.op)) add_weight_sensitivities(node, *conv);
    if (const auto* slice = std::get_if<Slice>(&node.op)) return go_back_through(node, *slice);
    std::vector<const FloatTensor*> operands;
    operands.reserve(node.inputs.size());
    for (const ValueId input : node.inputs)
      operands.push_back(graph_.values[input].constant ? graph_.values[input].constant.get()
                                                       : &values_[input]);
    for (size_t index = 0; index < operands.size(); ++index) {
      if (graph_.values[node.inputs[index]].constant) continue;
      FloatTensor part =
          operand_gradient(node.op, operands, index, values_[node.output], gradients_[node.output]);
      FloatTensor& total = gradients_[node.inputs[index]];
      total = total.data.empty() ? std::move(part) : evaluate(Binary{}, total, part);
    }
  }

  // In place, as a long sequence has a Slice for each step.
  void go_back_through(const Node& node, const Slice& slice) {
    const ValueId input = node.inputs[0];
    if (graph_.values[input].constant) return;
    FloatTensor& total = gradients_[input];
    if (total.data.empty()) total = filled_tensor<float>(graph_.shape(input));
    Shape strides = row_major_strides(total.shape);
    float* first =
        &total.data[std::inner_product(strides.begin(), strides.end(), slice.start.begin(), int64_t{0})];
    std::ranges::transform(strides, slice.step, strides.begin(), std::multiplies());
    const std::vector<float>& part = gradients_[node.output].data;
    for_each_row<1>(slice.shape, {strides}, [&](int64_t position, int64_t length, auto offsets, auto steps) {
      for (int64_t i = 0; i < length; ++i) first[offsets[0] + i * steps[0]] += part[position + i];
    });
  }

  // Every format holds zero exactly, so zeros add no noise.
  void add_channel_sensitivities(ValueId value) {
    std::vector<ChannelStatistics>& channels = statistics_[value].channels;
    if (channels.empty() || gradients_[value].data.empty()) return;
    if (hints_.powers.contains(value)) return add_sensitivity_of_powers(value);
    const AxisSplit split = channel_split(graph_.shape(value));
    const float *x = values_[value].data.data(), *gradient = gradients_[value].data.data();
    for (int64_t plane = 0; plane < split.outer * split.size;
         ++plane, x += split.inner, gradient += split.inner) {
      const double total =
          std::transform_reduce(x, x + split.inner, gradient, 0.0, std::plus(),
                                [](float at, double slope) { return (at != 0) * slope * slope; });
      channels[plane % split.size].sensitivity += share_ * finite_or_zero(total);
    }
  }

  // A row's many small powers all round down, so their errors add up. This takes the errors as they are.
  void add_sensitivity_of_powers(ValueId value) {
    constexpr double noise_of_a_step = 1.0 / (12 * INT8_MAX * INT8_MAX);
    const std::vector<float>&powers = values_[value].data, &gradient = gradients_[value].data;
    const int64_t length = graph_.shape(value).back();
    double noise = 0;
    for (auto row = powers.begin(); row != powers.end(); row += length) {
      noise += std::pow(std::transform_reduce(
                            row, row + length, gradient.begin() + (row - powers.begin()), 0.0, std::plus(),
                            [](float power, float slope) {
                              return slope * (std::floor(power * INT8_MAX + 0.5F) / INT8_MAX - power);
                            }),
                        2);
    }
    statistics_[value].channels[0].sensitivity += share_ * finite_or_zero(noise / noise_of_a_step);
  }

  // The bias makes up for what a weight's error does to a channel's mean.
  void add_weight_sensitivities(const Node& node, const Conv& conv) {
    const ValueId input = node.inputs[0];
    if (conv.quantized_weights || graph_.values[input].constant) return;
    FloatTensor means{{1, graph_.shape(input)[1], 1, 1}};
    for (const ChannelStatistics& channel : statistics_[input].channels)
      means.data.push_back(static_cast<float>(channel.mean));
    const FloatTensor slopes = middle_tap_gradient(
        conv, evaluate(Binary{Binary::Kind::subtract}, values_[input], means), gradients_[node.output]);
    FloatTensor& total = weights_[first_repeat(hints_.repeats, node.output)];
    if (total.data.empty()) total = filled_tensor<float>(slopes.shape);
    const double share = share_ * conv.window.kernel[0] * conv.window.kernel[1];
    for (size_t i = 0; i < slopes.data.size(); ++i)
      total.data[i] += static_cast<float>(finite_or_zero(share * slopes.data[i] * slopes.data[i]));
  }

  const Graph& graph_;
  const Hints& hints_;
  Statistics& statistics_;
  std::set<ValueId> judged_;
  double share_;
  std::vector<FloatTensor> values_, gradients_, weights_;
  std::mt19937 random_;
};

// For a network too large to hold: noise is taken to keep its ratio to the signal on its way to the outputs.
void assume_sensitivities(const Graph& graph, const Repeats& repeats, Statistics& statistics) {
  for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
    std::vector<ChannelStatistics>& channels = statistics[value].channels;
    const double power = energy_of(statistics[value], graph.shape(value)) / element_count(graph.shape(value));
    for (ChannelStatistics& channel : channels)
      channel.sensitivity = finite_or_zero(1 / (power + channel.mean_square) / channels.size());
  }
  for (const Node& node : graph.nodes) {
    const auto* conv = std::get_if<Conv>(&node.op);
    if (!conv || conv->quantized_weights || graph.values[node.inputs[0]].constant ||
        first_repeat(repeats, node.output) != node.output)
      continue;
    const Shape& shape = graph.shape(node.inputs[1]);
    FloatTensor weights{{shape[0], shape[1]}};
    for (int64_t filter = 0; filter < shape[0]; ++filter) {
      for (int64_t depth = 0; depth < shape[1]; ++depth) {
        const ChannelStatistics& read =
            statistics[node.inputs[0]].channels[filter / (shape[0] / conv->groups) * shape[1] + depth];
        weights.data.push_back(
            static_cast<float>(statistics[node.output].channels[filter].sensitivity * shape[2] * shape[3] *
                               std::max(0.0, read.mean_square - read.mean * read.mean)));
      }
    }
    statistics[node.output].weight_sensitivity = std::make_shared<FloatTensor>(std::move(weights));
  }
}

}  // namespace

void add_sensitivities(const Decomposition& decomposition, const FrameSource& frames, Statistics& statistics,
                       const Progress& progress) {
  const auto& [graph, hints] = decomposition;
  int64_t held = 0;
  for (const Node& node : graph.nodes) held += element_count(graph.shape(node.output));
  if (held > most_held_elements) return assume_sensitivities(graph, hints.repeats, statistics);
  const FrameSource sample =
      affordable_sample(graph, frames, sensitivity_budget, fewest_probes, most_probes_worthwhile);
  // A frame gets new signs each time, so few frames are used again.
  const size_t probes = std::max(sample.size(), fewest_probes);
  BackwardPasses passes(graph, hints, statistics, probes);
  for (size_t probe = 0; probe < probes; ++probe) {
    passes.add(sample[probe % sample.size()]);
    if (progress) progress("finding where rounding hurts", (probe + 1.0) / probes);
  }
  std::move(passes).finish();
}

}  // namespace nngen
