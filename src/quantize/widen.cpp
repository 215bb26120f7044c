#include "quantize/widen.h"

#include <boost/range/adaptor/reversed.hpp>
#include <span>

#include "quantize/measuring/narrow_sites.h"

namespace nngen {
namespace {

using Sites = std::span<const NarrowSite>;

// Best value first. An output counts by the noise that it has left, so the worst one is served first.
void rank_sites(std::vector<NarrowSite>& sites, size_t outputs) {
  for (auto next = sites.begin(); next != sites.end(); ++next) {
    std::vector<double> left(outputs);
    for (const NarrowSite& site : Sites(next, sites.end()))
      std::ranges::transform(left, site.noise, left.begin(), std::plus());
    const auto merit = [&](const NarrowSite& site) {
      return std::inner_product(left.begin(), left.end(), site.noise.begin(), 0.0) / site.cost;
    };
    std::iter_swap(next, std::ranges::max_element(next, sites.end(), {}, merit));
  }
}

WidthChoice widened(WidthChoice widths, Sites sites) {
  for (const NarrowSite& site : sites) {
    if (site.weights_of) widths.weights[site.weights_of->output] = 16;
    for (const ValueId value : site.values) widths.values[value] = 16;
  }
  return widths;
}

// Leaves out the sites whose noise, taken as adding up, fits in what each output has to spare.
std::vector<NarrowSite> without_needless(const std::vector<NarrowSite>& sites,
                                         const std::vector<double>& sqnr_db, double min_sqnr_db) {
  const auto noise_at = [](double decibels) { return std::pow(10, -decibels / 10); };
  std::vector<double> spare(sqnr_db.size());
  std::ranges::transform(sqnr_db, spare.begin(),
                         [&](double decibels) { return (noise_at(min_sqnr_db) - noise_at(decibels)) / 2; });
  std::vector<NarrowSite> needed;
  for (const NarrowSite& site : boost::adaptors::reverse(sites)) {
    if (std::ranges::equal(site.noise, spare, std::less_equal())) {
      std::ranges::transform(spare, site.noise, spare.begin(), std::minus());
    } else {
      needed.push_back(site);
    }
  }
  return needed;
}

}  // namespace

CalibratedNetwork calibrate_for_wide_operands(const Graph& graph, const FrameSource& calibration,
                                              QuantizeOptions options, const Yardstick& yardstick,
                                              double min_sqnr_db) {
  constexpr double expected_db = 35, worthwhile_db = 3;
  const auto widest_db = [&](const CalibratedNetwork& network) {
    return std::ranges::min(yardstick.sqnr_db(encode_network(network, {Precision::int16}).graph));
  };
  CalibratedNetwork plain = calibrate_network(graph, calibration, options);
  const double plain_db = widest_db(plain);
  if (plain_db >= std::max(min_sqnr_db, expected_db)) return plain;
  options.splits_gates = true;
  CalibratedNetwork split = calibrate_network(graph, calibration, options);
  return std::move(widest_db(split) > plain_db + worthwhile_db ? split : plain);
}

WidthChoice widen_until(const CalibratedNetwork& network, const WidthChoice& widths,
                        const Yardstick& yardstick, double min_sqnr_db, const Progress& progress) {
  const auto measure = [&](Sites sites) {
    return yardstick.sqnr_db(encode_network(network, widened(widths, sites)).graph);
  };
  const auto is_enough = [&](const std::vector<double>& sqnr_db) {
    return std::ranges::min(sqnr_db) >= min_sqnr_db;
  };
  const std::vector<double> unwidened = measure({});
  if (is_enough(unwidened)) return widths;

  std::vector<NarrowSite> sites = measure_narrow_sites(network, widths, yardstick, progress);
  rank_sites(sites, unwidened.size());
  std::vector<double> reached = measure(sites);
  if (!is_enough(reached))
    return std::ranges::min(reached) > std::ranges::min(unwidened) ? widened(widths, sites) : widths;

  size_t too_few = 0, enough = sites.size();
  while (enough - too_few > 1) {
    if (progress) progress("widening", 1 - std::log2(enough - too_few) / std::log2(sites.size()));
    const size_t count = std::midpoint(too_few, enough);
    if (std::vector<double> sqnr_db = measure(Sites(sites).first(count)); is_enough(sqnr_db)) {
      enough = count;
      reached = std::move(sqnr_db);
    } else {
      too_few = count;
    }
  }
  sites.resize(enough);
  const std::vector<NarrowSite> needed = without_needless(sites, reached, min_sqnr_db);
  return widened(widths, needed.size() < enough && is_enough(measure(needed)) ? needed : sites);
}

}  // namespace nngen
