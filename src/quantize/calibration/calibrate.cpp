#include "quantize/calibration/calibrate.h"

#include <array>

#include "base/error.h"
#include "quantize/calibration/reach.h"
#include "quantize/calibration/tails.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

struct Wanted {
  bool range = false, histogram = false, channels = false;
};

std::vector<Wanted> wanted_statistics(const Decomposition& decomposition, const Plan& plan) {
  std::vector<Wanted> wanted(plan.values.size());
  // Gains and split gates make stored values of some that lie within a layer now.
  for (const Node& node : decomposition.graph.nodes) wanted[node.output].channels = !is_movement(node.op);
  for (const FusedLayer& layer : plan.layers) {
    for (const ValueId value : layer.reads()) {
      wanted[value].range = true;
      wanted[value].histogram |= !keeps_codes(layer.core);
      wanted[value].channels |= !is_movement(layer.core);
    }
    wanted[layer.output].range = true;
    if (layer.activation) wanted[layer.activation->input].range = true;
    if (layer.last_function) wanted[layer.last_function->input].range = true;
    if (layer.mixing) wanted[layer.mixing->own].range = true;
  }
  for (const Port& input : plan.inputs) wanted[input.value].range = wanted[input.value].channels = true;
  for (const Port& output : plan.outputs) wanted[output.value].histogram = true;
  for (const auto& [value, first] : plan.repeats) {
    wanted[first].range |= wanted[value].range;
    wanted[first].histogram |= wanted[value].histogram;
    wanted[first].channels |= wanted[value].channels;
  }
  return wanted;
}

struct Moments {
  Range range;
  double sum = 0, squares = 0;
  bool is_finite = true;
};

// Keeps several of each side by side, which the compiler turns into vectors.
Moments moments_of(std::span<const float> values) {
  constexpr size_t width = 8, block = 4096;  // Float sums stay accurate over a block.
  Moments moments;
  for (size_t first = 0; first < values.size(); first += block) {
    const auto part = values.subspan(first, std::min(block, values.size() - first));
    std::array<float, width> low{}, high{}, sum{}, squares{}, poison{};
    low.fill(part[0]);
    high.fill(part[0]);
    const auto include = [&](size_t place, float value) {
      low[place] = value < low[place] ? value : low[place];
      high[place] = value > high[place] ? value : high[place];
      sum[place] += value;
      squares[place] += value * value;
      poison[place] += value * 0;
    };
    size_t done = 0;
    for (; done + width <= part.size(); done += width) {
      for (size_t place = 0; place < width; ++place) include(place, part[done + place]);
    }
    for (; done < part.size(); ++done) include(0, part[done]);
    moments.range = moments.range.with(Range{std::ranges::min(low), std::ranges::max(high)});
    moments.sum += std::reduce(sum.begin(), sum.end());
    moments.squares += std::reduce(squares.begin(), squares.end());
    moments.is_finite &= !std::isnan(std::reduce(poison.begin(), poison.end()));
  }
  return moments;
}

void check_constants(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    for (const ValueId input : node.inputs) {
      const Value& value = graph.values[input];
      if (!value.constant || moments_of(value.constant->data).is_finite) continue;
      refuse("The constant '{}' of node '{}' holds NaN or infinity. Export the model with finite weights.",
             value.name, node.sources.empty() ? graph.values[node.output].name : node.sources[0]);
    }
  }
}

Frame checked_frame(const Decomposition& decomposition, const FrameSource& frames, size_t index) {
  const auto& [graph, hints] = decomposition;
  Frame frame = frames[index];
  ensure(frame.size() == graph.inputs.size(), "a frame has a tensor for each input");
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    if (const auto floor = hints.floors.find(graph.inputs[input].value); floor != hints.floors.end()) {
      for (float& element : frame[input].data) element = std::max(element, floor->second);
    }
    if (moments_of(frame[input].data).is_finite) continue;
    refuse("Calibration frame {} of input '{}' holds NaN or infinity. Remove or mend that frame.", index + 1,
           graph.inputs[input].name);
  }
  return frame;
}

Statistics arbitrary_statistics(const Plan& plan) {
  Statistics statistics(plan.values.size(), {.observed = {-1, 1}, .is_made_up = true});
  for (const FusedLayer& layer : plan.layers) {
    if (layer.weights) statistics[layer.inputs[0]].channels.resize(plan.values[layer.inputs[0]].shape[1]);
  }
  return statistics;
}

// Gathers one value's statistics, frame by frame.
class ValueObserver {
 public:
  explicit ValueObserver(Wanted wanted) : wanted_(wanted) {}

  void add(const std::string& name, const FloatTensor& tensor) {
    if (!wanted_.range && !wanted_.channels) return;
    const AxisSplit split = channel_split(wanted_.channels ? tensor.shape : Shape{std::ssize(tensor.data)});
    plane_ = split.outer * split.inner;
    seen_.channels.resize(split.size);
    tails_.resize(split.size);
    Range whole;
    for (int64_t index = 0; index < split.size; ++index) {
      ChannelStatistics& channel = seen_.channels[index];
      Range range;
      for (int64_t outer = 0; outer < split.outer; ++outer) {
        const Moments moments = moments_of(
            std::span(tensor.data).subspan((outer * split.size + index) * split.inner, split.inner));
        if (!moments.is_finite) {
          if (!wanted_.range) continue;
          refuse(
              "The tensor '{}' becomes NaN or infinite on the calibration data. Calibrate with data that the "
              "model is made for.",
              name);
        }
        range = range.with(moments.range);
        channel.mean += moments.sum;
        channel.mean_square += moments.squares;
      }
      channel.observed = channel.observed.with(range);
      tails_[index].below.add_peak(static_cast<float>(-range.low));
      tails_[index].above.add_peak(static_cast<float>(range.high));
      whole = whole.with(range);
    }
    seen_.observed = seen_.observed.with(whole);
    if (wanted_.histogram) seen_.histogram.add(tensor.data, whole.magnitude());
    ++frames_;
  }

  ValueStatistics finish(const Range& bounds, bool keeps_peaks = false) && {
    if (!wanted_.channels) seen_.channels.clear();
    const auto count = static_cast<double>(frames_ * plane_);
    // A few values say little of their channel's tail, but all channels together limit it.
    constexpr double most_growth = 2;
    const Range grown = seen_.observed.with(0).times(most_growth), possible = bounds.with(0);
    std::vector<Range> likely =
        likely_ranges(std::span(tails_).first(seen_.channels.size()), frames_, plane_);
    if (keeps_peaks) keep_peaks(likely, tails_);
    for (size_t index = 0; index < seen_.channels.size(); ++index) {
      ChannelStatistics& channel = seen_.channels[index];
      channel.mean /= count;
      channel.mean_square /= count;
      channel.likely = {possible.clamp(grown.clamp(likely[index].low)),
                        possible.clamp(grown.clamp(likely[index].high))};
    }
    return std::move(seen_);
  }

 private:
  Wanted wanted_;
  ValueStatistics seen_;
  std::vector<ChannelTails> tails_;
  size_t frames_ = 0;
  int64_t plane_ = 0;
};

}  // namespace

Statistics calibrate(const Decomposition& decomposition, const Plan& plan, const FrameSource& frames,
                     const QuantizeOptions& options) {
  const Graph& graph = decomposition.graph;
  check_constants(graph);
  if (frames.empty() && options.synthetic_frames) return arbitrary_statistics(plan);
  if (frames.empty()) refuse("There is no calibration frame. Give at least one.");
  const std::vector<Wanted> wanted = wanted_statistics(decomposition, plan);
  std::vector<ValueObserver> observers(wanted.begin(), wanted.begin() + std::ssize(graph.values));
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    run_float(graph, checked_frame(decomposition, frames, frame),
              [&](ValueId value, const FloatTensor& tensor) {
                observers[first_repeat(plan.repeats, value)].add(graph.values[value].name, tensor);
              });
    if (options.progress) options.progress("calibrating", (frame + 1.0) / frames.size());
  }
  const std::vector<Range> bounds = lasting_bounds(decomposition);
  Statistics statistics;
  statistics.reserve(plan.values.size());
  const bool has_norms = decomposition.hints.norms.size() > 1;  // One may just make the output a unit vector.
  for (size_t value = 0; value < observers.size(); ++value)
    statistics.push_back(std::move(observers[value]).finish(bounds[value], has_norms));
  for (const auto& [value, first] : plan.repeats) statistics[value] = statistics[first];
  observe_constants(plan, statistics);
  return statistics;
}

void observe_constants(const Plan& plan, Statistics& statistics) {
  statistics.resize(plan.values.size());
  for (const FusedLayer& layer : plan.layers) {
    for (const ValueId id : layer.reads()) {
      const Value& value = plan.values[id];
      if (!value.constant) continue;
      ValueObserver observer({true, !keeps_codes(layer.core), layer.weights != nullptr});
      observer.add(value.name, *value.constant);
      statistics[id] = std::move(observer).finish(Range::everything());
    }
  }
}

}  // namespace nngen
