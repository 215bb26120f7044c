#include "quantize/four_bits/round_network.h"

#include "base/parallel.h"
#include "ops/evaluate.h"
#include "quantize/calibration/effort.h"
#include "quantize/four_bits/compensate.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

constexpr double rounding_budget = 3e11;
constexpr int64_t most_rounding_frames = 128;
constexpr int64_t most_floats_of_a_value = 1 << 26;  // Over all frames.

struct ChannelSpread {
  double count = 0, sum = 0, squares = 0;

  double mean() const { return sum / count; }
  double deviation() const { return std::sqrt(std::max(squares / count - mean() * mean(), 0.0)); }
};

void add_spreads(std::vector<ChannelSpread>& spreads, const FloatTensor& tensor) {
  const AxisSplit split(tensor.shape, 1);
  spreads.resize(split.size);
  for (int64_t plane = 0; plane < split.outer * split.size; ++plane) {
    ChannelSpread& spread = spreads[plane % split.size];
    spread.count += static_cast<double>(split.inner);
    for (const double value : std::span(tensor.data).subspan(plane * split.inner, split.inner)) {
      spread.sum += value;
      spread.squares += value * value;
    }
  }
}

class NetworkRounder {
 public:
  NetworkRounder(CalibratedNetwork& network, const std::set<ValueId>& results, const FrameSource& frames)
      : graph_(network.decomposition.graph), frames_(frames.size()), live_(graph_.values.size()) {
    for (FusedLayer& layer : network.plan.layers) {
      if (results.contains(layer.core_result)) layers_[layer.core_result] = &layer;
    }
    for (size_t index = 0; index < frames.size(); ++index) {
      Frame frame = frames[index];
      run_float(graph_, frame, [&](ValueId value, const FloatTensor& tensor) {
        if (layers_.contains(value)) add_spreads(wanted_[value], tensor);
      });
      for (size_t input = 0; input < frame.size(); ++input)
        live_[graph_.inputs[input].value].push_back(std::move(frame[input]));
    }
  }

  void run(const Progress& progress) {
    std::vector<int> reads_left = count_uses(graph_);
    const auto all = static_cast<double>(layers_.size());
    for (auto node = graph_.nodes.begin(); !layers_.empty(); ++node) {
      const std::vector<ValueId> inputs = node->inputs;
      if (const auto entry = layers_.extract(node->output)) {
        round(*node, *entry.mapped());
        if (progress) progress("rounding weights to 4 bits", 1 - static_cast<double>(layers_.size()) / all);
      } else {
        evaluate_frames(*node);
      }
      for (const ValueId input : inputs) {
        if (--reads_left[input] == 0) live_[input] = {};
      }
    }
  }

 private:
  void evaluate_frames(const Node& node) {
    live_[node.output].resize(frames_);
    in_parallel(static_cast<int64_t>(frames_), 100 * element_count(graph_.shape(node.output)),
                [&](int64_t first, int64_t last) {
                  for (int64_t frame = first; frame < last; ++frame) {
                    std::vector<const FloatTensor*> operands;
                    operands.reserve(node.inputs.size());
                    for (const ValueId input : node.inputs)
                      operands.push_back(graph_.values[input].constant ? graph_.values[input].constant.get()
                                                                       : &live_[input][frame]);
                    live_[node.output][frame] = evaluate_operator(node.op, operands);
                  }
                });
  }

  void set_constants(Node& node, FusedLayer& layer, FloatTensor weights, FloatTensor bias) {
    node.inputs[1] = graph_.add_constant(std::move(weights), graph_.values[node.inputs[1]].name);
    node.inputs[2] = graph_.add_constant(std::move(bias), graph_.values[node.inputs[2]].name);
    layer.weights = graph_.values[node.inputs[1]].constant;
    layer.bias = graph_.values[node.inputs[2]].constant;
  }

  void round(Node& node, FusedLayer& layer) {
    const Codebook book = fit_codebook(*layer.weights);
    layer.weight_steps = book.steps;
    set_constants(
        node, layer,
        round_with_compensation(std::get<Conv>(node.op), *layer.weights, book, live_[node.inputs[0]]),
        *layer.bias);
    evaluate_frames(node);
    if (frames_ > 0) restore_spreads(node, layer);
  }

  // Rounding shrinks each layer's signal a little, and over many layers that starves the network.
  void restore_spreads(Node& node, FusedLayer& layer) {
    constexpr double fewest_values = 16, most_gain = 2;
    std::vector<ChannelSpread> found;
    for (const FloatTensor& result : live_[node.output]) add_spreads(found, result);
    if (found.front().count < fewest_values) return;
    FloatTensor weights = *layer.weights, bias = *layer.bias;
    const size_t length = weights.data.size() / found.size();
    for (size_t filter = 0; filter < found.size(); ++filter) {
      const ChannelSpread &is = found[filter], &was = wanted_.at(node.output)[filter];
      const double gain =
          is.deviation() > 0 ? std::clamp(was.deviation() / is.deviation(), 1 / most_gain, most_gain) : 1;
      for (float& weight : std::span(weights.data).subspan(filter * length, length))
        weight *= static_cast<float>(gain);
      layer.weight_steps[filter] *= gain;
      bias.data[filter] = static_cast<float>(was.mean() + gain * (bias.data[filter] - is.mean()));
    }
    set_constants(node, layer, std::move(weights), std::move(bias));
    evaluate_frames(node);
  }

  Graph& graph_;
  size_t frames_;
  std::map<ValueId, FusedLayer*> layers_;  // That are still to be rounded.
  std::map<ValueId, std::vector<ChannelSpread>> wanted_;
  std::vector<std::vector<FloatTensor>> live_;  // For each value and frame.
};

}  // namespace

void round_to_four_bits(CalibratedNetwork& network, const std::set<ValueId>& results,
                        const FrameSource& frames, const Progress& progress) {
  if (results.empty()) return;
  const Graph& graph = network.decomposition.graph;
  int64_t largest = 1;
  for (const Node& node : graph.nodes) largest = std::max(largest, element_count(graph.shape(node.output)));
  const FrameSource sample = affordable_sample(
      graph, frames, rounding_budget, 1, std::min(most_rounding_frames, most_floats_of_a_value / largest));
  NetworkRounder(network, results, sample).run(progress);
}

}  // namespace nngen
