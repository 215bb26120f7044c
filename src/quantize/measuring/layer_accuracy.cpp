#include "quantize/measuring/layer_accuracy.h"

#include <queue>

#include "ops/elementwise.h"
#include "quantize/decibels.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

constexpr size_t most_probes = 24;
constexpr size_t runs_for_layers = 20;  // Their figures are worth a twentieth of the patience.

// One frame's rounded values, by the float graph's ValueId.
class RoundedValues {
 public:
  struct Entry {
    CodeTensor codes;
    Format format;
    int layer = -1;  // That of an input.

    FloatTensor reals() const {
      FloatTensor tensor{codes.shape, std::vector<float>(codes.data.size())};
      std::ranges::transform(codes.data, tensor.data.begin(), [&](int code) { return format.real(code); });
      return tensor;
    }
  };

  RoundedValues(const EncodedGraph& encoded, const Frame& frame) {
    const IntegerGraph& graph = encoded.graph;
    std::map<ValueId, int> rounding_layers;
    for (const Port& input : graph.inputs) rounding_layers[input.value] = -1;
    for (int index = 0; index < std::ssize(graph.layers); ++index) {
      const Layer& layer = graph.layers[index];
      if (std::visit(
              [](const auto& op) {
                return requires { op.epilogue; };
              },
              layer.op))
        rounding_layers[layer.output] = index;
    }
    outputs_ = run_integer(graph, quantize_inputs(graph, frame), [&](ValueId value, const CodeTensor& codes) {
      const auto found = rounding_layers.find(value);
      if (found == rounding_layers.end()) return;
      entries_[encoded.planned[value]] = {
          codes, {.quantization = graph.values[value].quantization}, found->second};
    });
  }

  const Entry* find(ValueId value) const {
    const auto found = entries_.find(value);
    return found == entries_.end() ? nullptr : &found->second;
  }

  const CodeFrame& outputs() const { return outputs_; }

 private:
  std::map<ValueId, Entry> entries_;
  CodeFrame outputs_;
};

// The layers from `first` up to `last`, with the output's noise before and after them.
struct LayerSpan {
  int first, last;
  double before, after;

  bool operator<(const LayerSpan& other) const { return after - before < other.after - other.before; }
};

// The layer whose result is this value in another arrangement, or -1.
int layer_behind(const IntegerGraph& graph, ValueId value) {
  for (int index = static_cast<int>(graph.layers.size()) - 1; index >= 0; --index) {
    const Layer& layer = graph.layers[index];
    if (layer.output != value) continue;
    if (!std::holds_alternative<Reshape>(layer.op) && !std::holds_alternative<Transpose>(layer.op))
      return index;
    value = layer.inputs[0];
  }
  return -1;
}

// Only a maximum reads these, so they may saturate below, as hidden scores do.
std::vector<bool> find_only_compared(const Graph& graph) {
  const std::vector<int> uses = count_uses(graph);
  std::vector<bool> found(graph.values.size());
  for (const Node& node : graph.nodes) {
    const auto* reduce = std::get_if<Reduce>(&node.op);
    if (reduce && reduce->kind == Reduce::Kind::max) found[node.inputs[0]] = uses[node.inputs[0]] == 1;
  }
  return found;
}

}  // namespace

MeasuredAccuracy measure_accuracy(const Graph& graph, const EncodedGraph& encoded, const Yardstick& yardstick,
                                  const Progress& progress) {
  const std::vector<Frame>& frames = yardstick.frames();
  std::map<int, Energies> layers;
  const std::vector<bool> compared = find_only_compared(graph);
  const auto run = [&](size_t frame) {
    if (progress) progress("measuring accuracy", static_cast<double>(frame) / frames.size());
    if (frame >= yardstick.affordable_frames(runs_for_layers))
      return run_quantized(encoded.graph, frames[frame]);
    const RoundedValues rounded(encoded, frames[frame]);
    run_float(graph, frames[frame], [&](ValueId value, const FloatTensor& tensor) {
      const auto* entry = rounded.find(value);
      if (!entry || entry->layer < 0) return;
      const Unary floor{Unary::Kind::clip, static_cast<float>(entry->format.real(INT16_MIN)), INFINITY};
      layers[entry->layer].add(compared[value] ? evaluate(floor, tensor) : tensor, entry->reals());
    });
    return dequantize_outputs(encoded.graph, rounded.outputs());
  };
  MeasuredAccuracy accuracy{yardstick.measure(run, frames.size()),
                            std::vector(encoded.graph.layers.size(), std::nan(""))};
  for (const auto& [layer, energies] : layers) accuracy.layer_sqnr_db[layer] = energies.ratio_db();
  for (size_t output = 0; output < accuracy.outputs.size(); ++output) {
    const int layer = layer_behind(encoded.graph, encoded.graph.outputs[output].value);
    if (layers.contains(layer)) accuracy.layer_sqnr_db[layer] = accuracy.outputs[output].sqnr_db;
  }
  return accuracy;
}

const Layer* noisiest_layer(const Graph& graph, const EncodedGraph& encoded, const Yardstick& yardstick,
                            size_t output) {
  std::vector<RoundedValues> rounded;
  while (rounded.size() < yardstick.affordable_frames(4 * most_probes))
    rounded.emplace_back(encoded, yardstick.frames()[rounded.size()]);
  const auto noise_before = [&](int layer) {
    const auto run = [&](size_t frame) {
      return run_float(graph, yardstick.frames()[frame], [&](ValueId value, FloatTensor& tensor) {
        if (const auto* entry = rounded[frame].find(value); entry && entry->layer < layer)
          tensor = entry->reals();
      });
    };
    // The bound keeps an output without signal from giving infinity.
    return noise_share(std::max(yardstick.measure(run, rounded.size())[output].merit_db(), -200.0));
  };
  const int layers = static_cast<int>(encoded.graph.layers.size());
  std::priority_queue<LayerSpan> spans;
  spans.push({-1, layers, 0, noise_before(layers)});
  for (size_t probes = 1; spans.top().last - spans.top().first > 1; ++probes) {
    const LayerSpan span = spans.top();
    spans.pop();
    if (probes >= most_probes) spans = {};  // The noise is spread evenly: follow this span down.
    const int middle = std::midpoint(span.first, span.last);
    const double noise = noise_before(middle);
    spans.push({span.first, middle, span.before, noise});
    spans.push({middle, span.last, noise, span.after});
  }
  return spans.top().first < 0 ? nullptr : &encoded.graph.layers[spans.top().first];
}

}  // namespace nngen
