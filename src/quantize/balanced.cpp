#include "quantize/balanced.h"

#include "quantize/choices/widths.h"
#include "quantize/decibels.h"
#include "quantize/gains/gates.h"
#include "quantize/measuring/narrow_sites.h"

namespace nngen {
namespace {

constexpr int most_attempts = 3;
constexpr double noise_worth_a_frame =
    1.0 / 150;  // So a percent of the cycles must take out noise of -42 dB.

double total_of(const std::vector<NarrowSite>& sites, double NarrowSite::*field) {
  return std::transform_reduce(sites.begin(), sites.end(), 0.0, std::plus(), std::mem_fn(field));
}

// A short frame may grow by a larger share, since that is still little time.
double allowed_cycles(double cycles, double noise) {
  constexpr double accurate_db = 21, share_if_accurate = 0.045;
  constexpr double share_of_short_frame = 0.4, share_of_long_frame = 0.15, brief_cycles = 130'000;
  if (noise < noise_share(accurate_db)) return share_if_accurate * cycles;
  return std::min(share_of_short_frame * cycles, share_of_long_frame * cycles + brief_cycles);
}

// The outputs' power over their variance. An offset that all scores share decides nothing, and hides noise.
double offset_factor(const CalibratedNetwork& network) {
  constexpr double most = 100;
  double factor = 0;
  for (const Port& output : network.plan.outputs) {
    const Histogram& histogram = network.statistics[output.value].histogram;
    double mean = 0, power = 0;
    for (int bin = 0; bin < std::ssize(histogram.bins()); ++bin) {
      const double share =
          static_cast<double>(histogram.bins()[bin]) / static_cast<double>(histogram.total());
      mean += share * histogram.centre(bin);
      power += share * histogram.centre(bin) * histogram.centre(bin);
    }
    factor += power > 0 ? power / std::max(power - mean * mean, power / most) : 1;
  }
  return factor / static_cast<double>(network.plan.outputs.size());
}

std::vector<NarrowSite> worthwhile_sites(const std::vector<NarrowSite>& ranked, double least_noise_per_cycle,
                                         double budget) {
  std::vector<NarrowSite> chosen;
  for (const NarrowSite& site : ranked) {
    if (site.cost > budget || site.noise < least_noise_per_cycle * site.cost) continue;
    budget -= site.cost;
    chosen.push_back(site);
  }
  return chosen;
}

std::vector<NarrowSite> open_sites(const CalibratedNetwork& observed, const CalibratedNetwork& settled,
                                   const NodePrecisions& nodes, const Units& units) {
  const Graph& graph = observed.decomposition.graph;
  WidthChoice fixed = widths_by_node(settled.plan, Precision::int8, nodes);
  for (const Port& input : graph.inputs) fixed.values.emplace(input.value, 8);
  std::vector<NarrowSite> ranked =
      rank_narrow_sites(settled, fixed,
                        units.mix ? table_noise_of_gates(graph, observed.plan, observed.statistics)
                                  : std::map<ValueId, double>());
  // Only the model's own computed values mean the same in the next plan.
  for (NarrowSite& site : ranked) {
    std::erase_if(site.change.values, [&](const auto& chosen) {
      return chosen.first >= std::ssize(graph.values) || graph.values[chosen.first].constant;
    });
  }
  return ranked;
}

}  // namespace

Quantized quantize_balanced(const CalibratedNetwork& observed, const NodePrecisions& nodes,
                            const QuantizeOptions& options, const CycleEstimator& cycles_of) {
  const auto quantize_with = [&](const std::vector<NarrowSite>& sites) {
    const auto widths_for = [&](const Plan& plan) {
      return widened(widths_by_node(plan, Precision::int8, nodes), sites);
    };
    Quantized result{settle_network(observed, widths_for(observed.plan), options)};
    result.widths = widths_for(result.network.plan);
    result.encoded = encode_network(result.network, result.widths);
    return result;
  };
  Quantized best = quantize_with({});
  const std::vector<NarrowSite> ranked = open_sites(observed, best.network, nodes, options.units);
  const double typical = typical_cycles(best.network.plan), noise = total_of(ranked, &NarrowSite::noise);
  const double price = noise_worth_a_frame / typical / offset_factor(observed);
  const double spent = residual_cycles(observed.plan, observed.decomposition.hints);
  std::vector<NarrowSite> sites = worthwhile_sites(ranked, price, allowed_cycles(typical, noise) - spent);
  if (sites.empty()) return best;

  // The sites' costs are rough, so the scheduler is asked, and the budget set right by its answer.
  const double cycles = cycles_of(best.encoded.graph), allowed = allowed_cycles(cycles, noise) - spent;
  double saved = 0;
  for (int attempt = 0; attempt < most_attempts && std::isfinite(cycles); ++attempt) {
    constexpr double least_progress = 0.03;
    if (total_of(sites, &NarrowSite::noise) <= saved + least_progress * (noise - saved)) break;
    Quantized wider = quantize_with(sites);
    const double added = cycles_of(wider.encoded.graph) - cycles,
                 expected = total_of(sites, &NarrowSite::cost);
    if (added <= allowed) {
      best = std::move(wider);
      best.unwidened_cycles = cycles;
      saved = total_of(sites, &NarrowSite::noise);
    }
    const double growth = std::clamp(0.93 * allowed / std::max(added, 1.0), 0.3, 4.0);
    sites = worthwhile_sites(ranked, price, expected * growth);
  }
  return best;
}

}  // namespace nngen
