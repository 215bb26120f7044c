#include "lower/banding.h"

#include "base/error.h"
#include "scheduler/chains.h"

namespace nngen {
namespace {

// The count of bands is rough, as residency and bank conflicts are settled later. The likeliest come first.
std::vector<Chain> variants_of(const Chain& chain) {
  const auto variant = [&](int64_t bands, bool parks_rows) {
    return Chain{chain.first, chain.end, bands, parks_rows};
  };
  return {variant((2 * chain.bands + 2) / 3, true), variant((3 * chain.bands + 1) / 2, false),
          variant(chain.bands, false), variant(chain.bands, true)};
}

}  // namespace

Sized with_bands(Sized plain, const IntegerGraph& graph, const DramTiming& dram,
                 const Optimisations& optimisations) {
  constexpr size_t variants_always_tried = 2;
  if (!optimisations.bands || !optimisations.keep_on_chip || !optimisations.concat_in_place) return plain;
  const Hardware hardware = plain.hardware;
  const std::vector<Chain> candidates = promising_chains(graph, plain.schedule, hardware, dram);
  if (candidates.empty()) return plain;

  TilingCatalogue catalogue(dram, optimisations.overlap);
  Sized best = std::move(plain);
  int64_t least = played_cycles(best, dram, optimisations);
  std::vector<Chain> kept;
  const auto keep_if_faster = [&](const Chain& added) {
    std::vector<Chain> chains = kept;
    std::erase_if(chains, [&](const Chain& chain) { return chain.first == added.first; });
    chains.insert(std::ranges::upper_bound(chains, added.first, {}, &Chain::first), added);
    try {
      KernelGraph kernels = assign_in_bands(graph, chains, hardware, optimisations);
      Sized trial{hardware, make_schedule(std::move(kernels), hardware, catalogue, optimisations)};
      const int64_t cycles = played_cycles(trial, dram, optimisations);
      if (cycles >= least) return;
      least = cycles;
      best = std::move(trial);
      kept = std::move(chains);
    } catch (const InputError&) {
      return;  // A band's kernels have no tile that fits.
    }
  };
  for (const Chain& candidate : candidates) {
    const size_t kept_before = kept.size();
    const std::vector<Chain> variants = variants_of(candidate);
    for (size_t tried = 0; tried < variants.size(); ++tried) {
      if (tried == variants_always_tried && kept.size() == kept_before) break;
      keep_if_faster(variants[tried]);
    }
  }
  return best;
}

}  // namespace nngen
