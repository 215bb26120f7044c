#include "quantize/calibrated.h"

#include "quantize/calibration/given_ranges.h"
#include "quantize/calibration/reach.h"
#include "quantize/calibration/sensitivity.h"
#include "quantize/choices/rescale.h"
#include "quantize/choices/widths.h"
#include "quantize/decibels.h"
#include "quantize/gains/equalise.h"
#include "quantize/gains/gates.h"
#include "quantize/layers/fuse.h"
#include "quantize/rows/spell_out.h"

namespace nngen {
namespace {

void make_plan(CalibratedNetwork& network, const QuantizeOptions& options) {
  network.plan = fuse(network.decomposition.graph, network.decomposition.hints.before_table);
  network.plan.may_mirror_tables = options.units.logarithmic_tables && !options.synthetic_frames;
  network.plan.most_lowest_weights = options.most_lowest_weights;
  network.plan.powers = network.decomposition.hints.powers;
  network.plan.repeats = network.decomposition.hints.repeats;
}

// After a rewrite that has kept the computed values' statistics true.
void renew_plan(CalibratedNetwork& network, const QuantizeOptions& options) {
  make_plan(network, options);
  observe_constants(network.plan, network.statistics);
  const auto& factors = network.decomposition.hints.factors;
  for (const FusedLayer& layer : network.plan.layers) {
    if (const auto found = factors.find(layer.output); found != factors.end() && layer.mixing)
      network.statistics[layer.mixing->operand].limits = found->second;
  }
}

bool has_float_weights(const Plan& plan) {
  return std::ranges::any_of(plan.layers, [](const FusedLayer& layer) {
    return layer.weights && !std::get<Conv>(layer.core).quantized_weights && !interpolates(layer.core);
  });
}

void add_noisiest_gates(std::set<ValueId>& gates, const CalibratedNetwork& network, double table_sqnr_db) {
  std::vector<std::pair<double, ValueId>> tables;
  for (const auto& [output, noise] :
       table_noise_of_gates(network.decomposition.graph, network.plan, network.statistics))
    tables.emplace_back(noise, output);
  std::ranges::sort(tables);
  double total = 0;
  for (const auto& [noise, output] : tables) {
    if ((total += noise) > noise_share(table_sqnr_db)) gates.insert(output);
  }
}

}  // namespace

CalibratedNetwork observe_network(const Graph& graph, const FrameSource& calibration,
                                  const QuantizeOptions& options) {
  CalibratedNetwork network{
      decompose(spell_out_rows(graph, calibration, options.precision == Precision::int8))};
  make_plan(network, options);
  network.statistics = calibrate(network.decomposition, network.plan, calibration, options);
  if (!calibration.empty() &&
      (options.may_widen || (!options.synthetic_frames && has_float_weights(network.plan))))
    add_sensitivities(network.decomposition, calibration, network.statistics, options.progress);
  apply_known_ranges(network.decomposition.hints, network.statistics);
  return network;
}

CalibratedNetwork settle_network(CalibratedNetwork observed, WidthChoice widths,
                                 const QuantizeOptions& options) {
  auto& [decomposition, plan, statistics, needs_data] = observed;
  if (!options.synthetic_frames && has_float_weights(plan)) {
    if (options.table_sqnr_db) add_noisiest_gates(widths.split_gates, observed, *options.table_sqnr_db);
    std::erase_if(widths.values,
                  [&](const auto& chosen) { return observed.plan.values[chosen.first].constant != nullptr; });
    if (options.units.mix && !widths.split_gates.empty()) {
      split_gates(decomposition, plan, statistics, widths.split_gates);
      renew_plan(observed, options);
    }
    equalise_channels(decomposition, plan, statistics, widths, options.units);
    renew_plan(observed, options);
    leave_room_in_feature_maps(plan, statistics, widths.precision);
  }
  needs_data = apply_given_ranges(decomposition, plan, statistics, options.synthetic_frames);
  add_reach(decomposition, statistics);
  if (options.precision == Precision::int8)
    rescale_concat_inputs(plan, statistics, !options.synthetic_frames);
  return observed;
}

CalibratedNetwork calibrate_network(const Graph& graph, const FrameSource& calibration,
                                    const QuantizeOptions& options) {
  return settle_network(observe_network(graph, calibration, options), {options.precision}, options);
}

Formats formats_for(const CalibratedNetwork& network, const WidthChoice& widths) {
  return choose_formats(network.plan, network.statistics,
                        choose_widths(network.plan, network.decomposition.hints, widths));
}

EncodedGraph encode_network(const CalibratedNetwork& network, const WidthChoice& widths) {
  return encode_graph(network.plan, formats_for(network, widths), network.statistics, widths);
}

}  // namespace nngen
