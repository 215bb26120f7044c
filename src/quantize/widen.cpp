#include "quantize/widen.h"

#include <boost/range/adaptor/reversed.hpp>
#include <span>

#include "quantize/decibels.h"
#include "quantize/measuring/narrow_sites.h"

namespace nngen {
namespace {

using Sites = std::span<const NarrowSite>;

// Leaves out the sites whose noise, taken as adding up, fits in what there is to spare.
std::vector<NarrowSite> without_needless(const std::vector<NarrowSite>& sites, double sqnr_db,
                                         double min_sqnr_db) {
  double spare = (noise_share(min_sqnr_db) - noise_share(sqnr_db)) / 2;
  std::vector<NarrowSite> needed;
  for (const NarrowSite& site : boost::adaptors::reverse(sites)) {
    if (site.noise <= spare) {
      spare -= site.noise;
    } else {
      needed.push_back(site);
    }
  }
  return needed;
}

}  // namespace

WidthChoice widen_until(const CalibratedNetwork& network, const WidthChoice& widths,
                        const Yardstick& yardstick, double min_sqnr_db, const Progress& progress) {
  const auto measure = [&](Sites sites) {
    return yardstick.worst_merit_db(encode_network(network, widened(widths, sites)).graph);
  };
  const double unwidened = measure({});
  if (unwidened >= min_sqnr_db) return widths;

  std::vector<NarrowSite> sites = rank_narrow_sites(network, widths);
  double reached = measure(sites);
  if (!(reached >= min_sqnr_db)) return reached > unwidened ? widened(widths, sites) : widths;

  size_t too_few = 0, enough = sites.size();
  while (enough - too_few > 1) {
    if (progress) progress("widening", 1 - std::log2(enough - too_few) / std::log2(sites.size()));
    const size_t count = std::midpoint(too_few, enough);
    if (const double sqnr_db = measure(Sites(sites).first(count)); sqnr_db >= min_sqnr_db) {
      enough = count;
      reached = sqnr_db;
    } else {
      too_few = count;
    }
  }
  sites.resize(enough);
  const std::vector<NarrowSite> needed = without_needless(sites, reached, min_sqnr_db);
  return widened(widths, needed.size() < enough && measure(needed) >= min_sqnr_db ? needed : sites);
}

}  // namespace nngen
