#include "quantize/correct_biases.h"

#include "base/integers.h"
#include "ops/broadcast.h"
#include "passes/passes.h"
#include "quantize/calibration/effort.h"
#include "quantize/calibration/padding.h"
#include "quantize/encoding/weights.h"
#include "reference/float_reference.h"
#include "reference/integer_layers.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

constexpr double correction_budget = 8e10;
constexpr int64_t most_frames_worthwhile = 64;
constexpr int64_t most_codes_of_a_value = 1 << 25;  // Over all frames, which go through each layer together.
constexpr int64_t fewest_values_for_a_mean = 16;

using Means = std::vector<std::vector<double>>;  // By frame and channel.

template <typename Element>
void add_means(Means& means, const Tensor<Element>& tensor) {
  const AxisSplit split(tensor.shape, 1);
  std::vector<double>& of_frame = means.emplace_back(split.size);
  for (int64_t plane = 0; plane < split.outer * split.size; ++plane) {
    const auto first = tensor.data.begin() + plane * split.inner;
    of_frame[plane % split.size] +=
        std::reduce(first, first + split.inner, 0.0) / static_cast<double>(split.outer * split.inner);
  }
}

template <typename Element>
void add_means(Means& means, const Tensor<Element>& tensor, const PaddedTokens& padding) {
  const std::optional<FloatTensor> real = padding.real_tokens(tensor.shape);
  if (!real) return add_means(means, tensor);
  const double weight =
      static_cast<double>(real->data.size()) / std::reduce(real->data.begin(), real->data.end());
  add_means(means,
            broadcast_map(tensor, *real, [&](Element x, float counts) { return weight * counts * x; }));
}

std::vector<PaddedTokens> find_padding(const Decomposition& decomposition, const FrameSource& frames) {
  std::vector<PaddedTokens> found(frames.size(), PaddedTokens(decomposition.hints));
  if (!decomposition.hints.key_mask) return found;
  Graph mask = decomposition.graph;
  const ValueId term = decomposition.hints.key_mask->term;
  mask.outputs = {{"mask", term}};
  remove_dead_nodes(mask);
  for (size_t frame = 0; frame < frames.size(); ++frame)
    found[frame].observe(term, run_float(mask, frames[frame])[0]);
  return found;
}

// The mean, less what chance explains. So one frame that clips badly moves no bias.
double shared_error(std::span<const double> errors) {
  constexpr double caution = 1.5;
  const auto count = static_cast<double>(errors.size());
  const double mean = std::reduce(errors.begin(), errors.end()) / count;
  if (errors.size() == 1 || mean == 0) return mean;
  const double squares = std::transform_reduce(errors.begin(), errors.end(), errors.begin(), 0.0);
  const double uncertainty = (squares / count - mean * mean) / (count - 1);
  return mean * std::max(0.0, 1 - caution * uncertainty / (mean * mean));
}

// Late activations pass a few peaks. There, restoring the mean of all the rest only shrinks those peaks.
bool is_correctable(const Plan& plan, size_t index) {
  constexpr double early_share = 0.65;
  const FusedLayer& layer = plan.layers[index];
  return index <= early_share * plan.layers.size() || (!layer.activation && std::isinf(layer.clamp.low));
}

// Of the convolutions' inputs. A quantized model's own arithmetic is left alone.
std::map<ValueId, Means> float_means(const CalibratedNetwork& network, const FrameSource& frames,
                                     const std::vector<PaddedTokens>& padding) {
  const Plan& plan = network.plan;
  std::map<ValueId, Means> means;
  for (const FusedLayer& layer : plan.layers) {
    const ValueId input = layer.inputs[0];
    if (!layer.weights || plan.grids[input] || plan.whole[input] || layer.to_whole) continue;
    if (plan.repeats.contains(input)) continue;  // All steps are to keep one bias.
    const Shape& shape = plan.values[input].shape;
    if (element_count(shape) / shape[1] * std::ssize(frames) >= fewest_values_for_a_mean) means[input];
  }
  for (size_t frame = 0; frame < frames.size() && !means.empty(); ++frame) {
    run_float(network.decomposition.graph, frames[frame], [&](ValueId value, const FloatTensor& tensor) {
      if (const auto found = means.find(value); found != means.end())
        add_means(found->second, tensor, padding[frame]);
    });
  }
  std::erase_if(means, [](const auto& entry) { return entry.second.empty(); });
  return means;
}

void restore_means(IntegerConv& conv, const IntegerValue& input, const Means& codes, const Means& wanted) {
  const std::vector<double> shares = tap_shares(conv.window, input.shape);
  const int64_t filters = conv.weights->shape[0], depth = conv.weights->shape[1];
  const int16_t* weight = conv.weights->data.data();
  Means excess = codes;
  for (size_t frame = 0; frame < excess.size(); ++frame) {
    std::ranges::transform(codes[frame], wanted[frame], excess[frame].begin(), [&](double code, double real) {
      return code - input.quantization.zero_point - real / input.quantization.scale;
    });
  }
  std::vector<double> kernels(depth), errors(excess.size());
  for (int64_t filter = 0; filter < filters; ++filter) {
    for (double& kernel : kernels) {
      kernel = std::transform_reduce(shares.begin(), shares.end(), weight, 0.0);
      weight += shares.size();
    }
    const int64_t first = filter / (filters / conv.groups) * depth;
    std::ranges::transform(excess, errors.begin(), [&](const std::vector<double>& of_frame) {
      return std::transform_reduce(kernels.begin(), kernels.end(), of_frame.begin() + first, 0.0);
    });
    const double error = shared_error(errors);
    int64_t& bias = conv.epilogue.channels[filter].bias;
    if (const int64_t corrected = bias - std::llround(error); fits_signed(corrected, bias_bits))
      bias = corrected;
  }
}

}  // namespace

void correct_biases(IntegerGraph& graph, const std::vector<ValueId>& planned,
                    const CalibratedNetwork& network, const FrameSource& frames, const Progress& progress) {
  int64_t largest = 1;
  for (const IntegerValue& value : graph.values) largest = std::max(largest, element_count(value.shape));
  const FrameSource sample =
      affordable_sample(network.decomposition.graph, frames, correction_budget, 1,
                        std::min(most_frames_worthwhile, most_codes_of_a_value / largest));
  if (progress) progress("correcting biases", 0);
  const std::vector<PaddedTokens> padding = find_padding(network.decomposition, sample);
  const std::map<ValueId, Means> wanted = float_means(network, sample, padding);
  if (wanted.empty()) return;

  std::vector<std::vector<CodeTensor>> live(graph.values.size());  // For each frame.
  for (size_t frame = 0; frame < sample.size(); ++frame) {
    CodeFrame codes = quantize_inputs(graph, sample[frame]);
    for (size_t i = 0; i < codes.size(); ++i) live[graph.inputs[i].value].push_back(std::move(codes[i]));
  }
  std::vector<const Layer*> last_reader(graph.values.size());
  const Layer* last_conv = nullptr;
  for (const Layer& layer : graph.layers) {
    for (const ValueId input : layer.inputs) last_reader[input] = &layer;
    if (std::holds_alternative<IntegerConv>(layer.op)) last_conv = &layer;
  }
  for (Layer& layer : graph.layers) {
    const ValueId input = layer.inputs[0];
    if (auto* conv = std::get_if<IntegerConv>(&layer.op);
        conv && wanted.contains(planned[input]) &&
        is_correctable(network.plan, &layer - graph.layers.data())) {
      Means codes;
      for (size_t frame = 0; frame < sample.size(); ++frame)
        add_means(codes, live[input][frame], padding[frame]);
      restore_means(*conv, graph.values[input], codes, wanted.at(planned[input]));
    }
    if (&layer == last_conv) break;
    live[layer.output].resize(sample.size());
    in_parallel(std::ssize(sample), 100 * element_count(graph.values[input].shape),
                [&](int64_t first, int64_t last) {
                  for (int64_t frame = first; frame < last; ++frame) {
                    std::vector<const CodeTensor*> operands;
                    operands.reserve(layer.inputs.size());
                    for (const ValueId value : layer.inputs)
                      operands.push_back(graph.values[value].constant ? graph.values[value].constant.get()
                                                                      : &live[value][frame]);
                    live[layer.output][frame] = run_layer(graph, layer, operands);
                  }
                });
    for (const ValueId value : layer.inputs) {
      if (last_reader[value] == &layer) live[value] = {};
    }
    if (progress) progress("correcting biases", (&layer - graph.layers.data() + 1.0) / graph.layers.size());
  }
}

}  // namespace nngen
