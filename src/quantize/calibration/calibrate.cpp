#include "quantize/calibration/calibrate.h"

#include <array>

#include "base/error.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

struct Wanted {
  bool range = false, histogram = false, channels = false;
};

std::vector<Wanted> wanted_statistics(const Plan& plan, bool splits_gates) {
  std::vector<Wanted> wanted(plan.values.size());
  for (const FusedLayer& layer : plan.layers) {
    for (const ValueId value : layer.reads()) {
      wanted[value].range = true;
      wanted[value].histogram |= !keeps_codes(layer.core);
    }
    wanted[layer.output].range = true;
    if (layer.activation) wanted[layer.activation->input].range = true;
    if (layer.mixing) wanted[layer.mixing->own].range = true;
    if (layer.weights) wanted[layer.inputs[0]].channels = true;
    if (splits_gates && layer.weights && layer.activation) wanted[layer.activation->input].channels = true;
  }
  for (const Port& input : plan.inputs) wanted[input.value].range = true;
  for (const Port& output : plan.outputs) wanted[output.value].histogram = true;
  return wanted;
}

// Nothing if a value is NaN or infinite. Works in lanes, which the compiler turns into vectors.
std::optional<Range> finite_range(std::span<const float> values) {
  constexpr size_t lanes = 8;
  std::array<float, lanes> low{}, high{}, poison{};
  low.fill(Range::infinity);
  high.fill(-Range::infinity);
  const auto include = [&](size_t lane, float value) {
    low[lane] = value < low[lane] ? value : low[lane];
    high[lane] = value > high[lane] ? value : high[lane];
    poison[lane] += value * 0;
  };
  size_t done = 0;
  for (; done + lanes <= values.size(); done += lanes) {
    for (size_t lane = 0; lane < lanes; ++lane) include(lane, values[done + lane]);
  }
  for (; done < values.size(); ++done) include(0, values[done]);
  if (std::ranges::any_of(poison, [](float sum) { return std::isnan(sum); })) return std::nullopt;
  return Range{std::ranges::min(low), std::ranges::max(high)};
}

void check_constants(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    for (const ValueId input : node.inputs) {
      const Value& value = graph.values[input];
      if (!value.constant || finite_range(value.constant->data)) continue;
      refuse("The constant '{}' of node '{}' holds NaN or infinity. Export the model with finite weights.",
             value.name, node.sources.empty() ? graph.values[node.output].name : node.sources[0]);
    }
  }
}

Frame checked_frame(const Graph& graph, const FrameSource& frames, size_t index) {
  Frame frame = frames[index];
  ensure(frame.size() == graph.inputs.size(), "a frame has a tensor for each input");
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    if (finite_range(frame[input].data)) continue;
    refuse("Calibration frame {} of input '{}' holds NaN or infinity. Remove or mend that frame.", index + 1,
           graph.inputs[input].name);
  }
  return frame;
}

Statistics arbitrary_statistics(const Plan& plan) {
  Statistics statistics(plan.values.size(), {.observed = {-1, 1}});
  for (const FusedLayer& layer : plan.layers) {
    if (layer.weights) statistics[layer.inputs[0]].channels.resize(plan.values[layer.inputs[0]].shape[1]);
  }
  return statistics;
}

void add_channels(std::vector<ChannelStatistics>& channels, const FloatTensor& tensor, double share) {
  const int64_t plane = tensor.shape[2] * tensor.shape[3];
  const double weight = share / (plane * tensor.shape[0]);
  channels.resize(tensor.shape[1]);
  for (int64_t index = 0; index < tensor.shape[0] * tensor.shape[1]; ++index) {
    const auto values = std::span(tensor.data).subspan(index * plane, plane);
    ChannelStatistics& channel = channels[index % tensor.shape[1]];
    channel.observed = channel.observed.with(finite_range(values).value_or(Range{}));
    channel.mean += weight * std::reduce(values.begin(), values.end(), 0.0);
    channel.mean_square += weight * std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                          [](double x) { return x * x; });
  }
}

}  // namespace

Statistics calibrate(const Decomposition& decomposition, const Plan& plan, const FrameSource& frames,
                     const QuantizeOptions& options) {
  const Graph& graph = decomposition.graph;
  check_constants(graph);
  if (frames.empty() && options.synthetic_frames) return arbitrary_statistics(plan);
  if (frames.empty()) refuse("There is no calibration frame. Give at least one.");
  std::vector<Wanted> wanted = wanted_statistics(plan, options.splits_gates);
  for (const auto& masked : decomposition.hints.masked) wanted[masked.second].range = true;
  Statistics statistics(plan.values.size());
  const auto observe = [&](ValueId value, const FloatTensor& tensor, double share) {
    if (!wanted[value].range) return;
    const std::optional<Range> range = finite_range(tensor.data);
    if (!range) {
      refuse(
          "The tensor '{}' becomes NaN or infinite on the calibration data. Calibrate with data that the "
          "model is made for.",
          plan.values[value].name);
    }
    ValueStatistics& entry = statistics[value];
    entry.observed = entry.observed.with(*range);
    if (wanted[value].histogram) entry.histogram.add(tensor.data, range->magnitude());
    if (wanted[value].channels) add_channels(entry.channels, tensor, share);
  };
  for (ValueId value = 0; value < std::ssize(plan.values); ++value) {
    if (plan.values[value].constant) observe(value, *plan.values[value].constant, 1);
  }
  const double share = 1.0 / frames.size();
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    run_float(graph, checked_frame(graph, frames, frame),
              [&](ValueId value, const FloatTensor& tensor) { observe(value, tensor, share); });
    if (options.progress) options.progress("calibrating", (frame + 1.0) / frames.size());
  }
  return statistics;
}

}  // namespace nngen
