#include "quantize/measuring/narrow_sites.h"

#include "base/integers.h"
#include "quantize/layers/value_classes.h"

namespace nngen {
namespace {

// Of a typical design. They only rank the sites; the scheduler gives the cost that is reported.
constexpr int64_t typical_lanes = 16, typical_pixels = 2, typical_filters = 16;
constexpr double bytes_per_cycle = 16, cycles_per_site = 100;

double elements_of(const Plan& plan, ValueId value) {
  return static_cast<double>(element_count(plan.values[value].shape));
}

double pass_cycles(const Plan& plan, const FusedLayer& layer) {
  const double vector_cycles = elements_of(plan, layer.inputs[0]) / (typical_lanes * typical_pixels);
  if (std::holds_alternative<MatMul>(layer.core))
    return vector_cycles * static_cast<double>(ceil_div(plan.values[layer.output].shape[2], typical_filters));
  if (!layer.weights) return vector_cycles;
  const Shape& weights = layer.weights->shape;
  const double pairs =
      std::ceil(elements_of(plan, layer.output) / static_cast<double>(weights[0] * typical_pixels));
  return pairs * static_cast<double>(
                     ceil_div(weights[0], typical_filters) * weights[2] *
                     (weights[1] == 1 ? weights[3] : ceil_div(weights[1] * weights[3], typical_lanes)));
}

double rounding_noise(const ValueStatistics& seen, const Format& format) {
  return seen.sensitivity() * std::pow(format.quantization.scale, 2) / 12;
}

}  // namespace

double weight_noise(const FloatTensor& weights, const FloatTensor& sensitivity) {
  const int64_t filters = weights.shape[0], row = std::ssize(weights.data) / filters,
                depth = weights.shape[1];
  double noise = 0;
  for (int64_t filter = 0; filter < filters; ++filter) {
    const auto [low, high] = std::ranges::minmax(std::span(weights.data).subspan(filter * row, row));
    const auto first = sensitivity.data.begin() + filter * depth;
    noise += std::pow(std::max(high, -low) / INT8_MAX, 2) / 12 * std::reduce(first, first + depth, 0.0);
  }
  return noise;
}

std::vector<NarrowSite> rank_narrow_sites(const CalibratedNetwork& network, const WidthChoice& widths,
                                          const std::map<ValueId, double>& gates) {
  const Plan& plan = network.plan;
  const Statistics& statistics = network.statistics;
  const Formats formats = formats_for(network, widths);
  ValueClasses classes = classes_of_codes(plan);
  std::vector<NarrowSite> sites;
  std::map<ValueId, NarrowSite> by_leader;
  const auto is_narrow = [&](ValueId value) { return formats.values[value].bits == 8 && !plan.grids[value]; };
  const auto add_rounding = [&](ValueId value) {
    if (!is_narrow(value)) return;
    NarrowSite& site = by_leader[classes.leader(value)];
    site.cost += elements_of(plan, value) / bytes_per_cycle;
    if (!plan.whole[value]) site.noise += rounding_noise(statistics[value], formats.values[value]);
  };
  std::map<ValueId, int> steps;
  for (const auto& repeat : plan.repeats) ++steps[repeat.second];
  for (const Port& input : plan.inputs) add_rounding(input.value);
  for (const FusedLayer& layer : plan.layers) {
    if (keeps_codes(layer.core)) continue;
    add_rounding(layer.output);
    for (const ValueId value : layer.reads()) {
      if (!is_narrow(value) || (layer.mixing && value == layer.mixing->operand &&
                                network.decomposition.hints.factors.contains(layer.output)))
        continue;
      NarrowSite& site = by_leader[classes.leader(value)];
      site.change.values[value] = 16;
      site.cost +=
          value == layer.inputs[0] ? pass_cycles(plan, layer) : elements_of(plan, value) / bytes_per_cycle;
    }
    if (layer.weights && statistics[layer.core_result].weight_sensitivity &&
        !widths.weights.contains(layer.core_result)) {
      sites.push_back({{.weights = {{layer.core_result, 16}}},
                       std::max(steps[layer.core_result], 1) * pass_cycles(plan, layer) +
                           layer.weights->data.size() / bytes_per_cycle,
                       weight_noise(*layer.weights, *statistics[layer.core_result].weight_sensitivity)});
    }
    if (const auto gate = gates.find(layer.output); gate != gates.end())
      sites.push_back({{.split_gates = {layer.output}},
                       3 * elements_of(plan, layer.output) / bytes_per_cycle,
                       gate->second});
  }
  for (const auto& chosen : widths.values) by_leader.erase(classes.leader(chosen.first));
  for (const FusedLayer& layer : plan.layers) {
    if (std::holds_alternative<MatMul>(layer.core)) by_leader.erase(classes.leader(layer.inputs[1]));
  }
  for (auto& entry : by_leader) {
    if (!entry.second.change.values.empty()) sites.push_back(std::move(entry.second));
  }
  for (NarrowSite& site : sites) site.cost += cycles_per_site;
  std::ranges::stable_sort(sites, std::greater(),
                           [](const NarrowSite& site) { return site.noise / site.cost; });
  return sites;
}

double typical_cycles(const Plan& plan) {
  double cycles = 0;
  for (const FusedLayer& layer : plan.layers) {
    if (is_movement(layer.core)) continue;
    const bool loads = layer.weights && first_repeat(plan.repeats, layer.core_result) == layer.core_result;
    const double bytes = elements_of(plan, layer.output) + (loads ? layer.weights->data.size() : 0);
    cycles += std::max(pass_cycles(plan, layer), bytes / bytes_per_cycle) + cycles_per_site;
  }
  return cycles;
}

double residual_cycles(const Plan& plan, const Hints& hints) {
  constexpr double passes_of_a_norm = 6;
  double cycles = 0;
  for (const ScaledRows& rows : hints.norms)
    cycles += passes_of_a_norm * elements_of(plan, rows.input) / typical_lanes;
  return cycles;
}

WidthChoice widened(WidthChoice widths, std::span<const NarrowSite> sites) {
  for (const NarrowSite& site : sites) {
    widths.values.insert(site.change.values.begin(), site.change.values.end());
    widths.weights.insert(site.change.weights.begin(), site.change.weights.end());
    widths.split_gates.insert(site.change.split_gates.begin(), site.change.split_gates.end());
  }
  return widths;
}

}  // namespace nngen
