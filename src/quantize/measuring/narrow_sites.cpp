#include "quantize/measuring/narrow_sites.h"

#include "quantize/encoding/weights.h"
#include "quantize/layers/value_classes.h"
#include "reference/float_reference.h"

namespace nngen {
namespace {

// Of a typical design. They only rank the sites; the scheduler gives the cost that is reported.
constexpr double dense_macs_per_cycle = 512, lane_macs_per_cycle = 32, bytes_per_cycle = 16;

double elements_of(const Plan& plan, ValueId value) {
  return static_cast<double>(element_count(plan.values[value].shape));
}

double pass_cycles(const Plan& plan, const FusedLayer& layer) {
  if (!layer.weights) return elements_of(plan, layer.inputs[0]) / lane_macs_per_cycle;
  const Shape& weights = layer.weights->shape;
  return elements_of(plan, layer.output) * static_cast<double>(weights[1] * weights[2] * weights[3]) /
         (weights[1] == 1 ? lane_macs_per_cycle : dense_macs_per_cycle);
}

std::vector<NarrowSite> list_sites(const Plan& plan, const Formats& formats, const WidthChoice& widths) {
  ValueClasses classes(plan);
  for (const FusedLayer& layer : plan.layers) {
    if (keeps_codes(layer.core)) classes.join_across(layer);
  }
  std::vector<NarrowSite> sites;
  std::map<ValueId, NarrowSite> by_leader;
  for (const FusedLayer& layer : plan.layers) {
    if (layer.weights && !std::get<Conv>(layer.core).quantized_weights &&
        !widths.weights.contains(layer.output)) {
      sites.push_back({&layer, {}, pass_cycles(plan, layer) + layer.weights->data.size() / bytes_per_cycle});
    }
    if (keeps_codes(layer.core)) continue;
    for (const ValueId value : layer.reads()) {
      if (formats.values[value].bits != 8 || plan.grids[value]) continue;
      NarrowSite& site = by_leader[classes.leader(value)];
      site.values.push_back(value);
      site.cost += elements_of(plan, value) / bytes_per_cycle;
      if (value == layer.inputs[0]) site.cost += pass_cycles(plan, layer);
    }
  }
  for (const auto& chosen : widths.values) by_leader.erase(classes.leader(chosen.first));
  for (auto& entry : by_leader) sites.push_back(std::move(entry.second));
  return sites;
}

void round_weights(Graph& graph, const FusedLayer& conv, const ConvInput& input) {
  const QuantizedWeights rounded = quantize_weights(conv, input, 8);
  FloatTensor weights = *conv.weights, bias = *conv.bias;
  const size_t row = weights.data.size() / bias.data.size();
  for (size_t i = 0; i < weights.data.size(); ++i) {
    const double scale = rounded.sums[i / row].unit / input.format.quantization.scale;
    weights.data[i] = static_cast<float>(rounded.codes.data[i] * scale);
  }
  std::ranges::transform(rounded.sums, bias.data.begin(), &SumMeaning::offset);
  Node& node = *std::ranges::find(graph.nodes, conv.core_result, &Node::output);
  node.inputs[1] = graph.add_constant(std::move(weights));
  node.inputs[2] = graph.add_constant(std::move(bias));
}

}  // namespace

std::vector<NarrowSite> measure_narrow_sites(const CalibratedNetwork& network, const WidthChoice& widths,
                                             const Yardstick& yardstick, const Progress& progress) {
  const Formats formats = formats_for(network, widths);
  std::vector<NarrowSite> sites = list_sites(network.plan, formats, widths);
  for (NarrowSite& site : sites) {
    if (progress)
      progress("finding where 8 bits hurt", static_cast<double>(&site - sites.data()) / sites.size());
    Graph graph = network.decomposition.graph;
    if (const FusedLayer* conv = site.weights_of) {
      const ValueId input = conv->inputs[0];
      round_weights(graph, *conv,
                    {graph.shape(input), formats.values[input], network.statistics[input].channels});
    }
    const auto round_values = [&](ValueId value, FloatTensor& tensor) {
      if (std::ranges::count(site.values, value) == 0) return;
      const Format& format = formats.values[value];
      for (float& element : tensor.data) element = static_cast<float>(format.real(format.code(element)));
    };
    const auto run = [&](size_t frame) { return run_float(graph, yardstick.frames()[frame], round_values); };
    for (const Energies& output : yardstick.measure(run, yardstick.affordable_frames(sites.size()))) {
      site.noise.push_back(std::isfinite(output.relative_noise()) ? output.relative_noise() : 1);
    }
  }
  return sites;
}

}  // namespace nngen
