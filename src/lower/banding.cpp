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

// Every choice of chains is judged by the estimate of the whole frame.
class BandSearch {
 public:
  BandSearch(Sized plain, const IntegerGraph& graph, const DramTiming& dram,
             const Optimisations& optimisations)
      : best(std::move(plain)),
        graph_(graph),
        dram_(dram),
        optimisations_(optimisations),
        hardware_(best.hardware),
        catalogue_(dram, optimisations.overlap),
        cycles_{{{}, best.cycles}} {}

  void try_proposal(const std::vector<Chain>& proposal) {
    constexpr size_t always_tried = 2;
    std::vector<Chain> kept;
    for (const Chain& candidate : proposal) {
      const std::vector<Chain> variants = variants_of(candidate);
      bool gained = false;
      for (size_t tried = 0; tried < variants.size() && (gained || tried < always_tried); ++tried)
        gained |= keep_if_faster(kept, variants[tried]);
    }
  }

  // A chain's ends are rough too: bands can crowd out a neighbour's tensor that the plain schedule kept in
  // the banks.
  void refine() {
    constexpr int most_moves = 3;
    std::vector<Chain> kept = best_chains_;
    for (size_t index = 0; index < kept.size(); ++index) {
      const int64_t bands = 1 + kept[index].bands / 8;
      for (const Chain& step :
           {Chain{-1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, -bands}, {0, 0, bands}}) {
        for (int move = 0; move < most_moves; ++move) {
          const auto [first, end, count, parks_rows] = kept[index];
          const Chain moved{first + step.first, end + step.end, count + step.bands, parks_rows};
          if (!can_replace(kept, index, moved) || !keep_if_faster(kept, moved)) break;
        }
      }
    }
  }

  Sized best;

 private:
  bool can_replace(const std::vector<Chain>& kept, size_t index, const Chain& chain) const {
    const int lowest = index > 0 ? kept[index - 1].end : 0;
    const int64_t highest = index + 1 < kept.size() ? kept[index + 1].first : std::ssize(graph_.layers);
    return chain.first >= lowest && chain.end <= highest && chain.end - chain.first > 1 && chain.bands > 1 &&
           runs_by_rows(graph_, graph_.layers[chain.first]) &&
           runs_by_rows(graph_, graph_.layers[chain.end - 1]);
  }

  // The chain takes the place of any that it overlaps.
  bool keep_if_faster(std::vector<Chain>& kept, const Chain& added) {
    std::vector<Chain> chains = kept;
    std::erase_if(chains,
                  [&](const Chain& chain) { return chain.first < added.end && added.first < chain.end; });
    chains.insert(std::ranges::upper_bound(chains, added.first, {}, &Chain::first), added);
    if (cycles_with(chains) >= cycles_.at(kept)) return false;
    kept = std::move(chains);
    return true;
  }

  int64_t cycles_with(const std::vector<Chain>& chains) {
    const auto [entry, is_new] = cycles_.try_emplace(chains, INT64_MAX);
    if (!is_new) return entry->second;
    try {
      KernelGraph kernels = assign_in_bands(graph_, chains, hardware_, optimisations_);
      MemoryPlan plan = plan_memories(kernels, hardware_, catalogue_, optimisations_);
      Sized trial = played(hardware_, {std::move(plan), std::move(kernels)}, dram_, optimisations_);
      entry->second = trial.cycles;
      if (entry->second < cycles_.at(best_chains_))
        std::tie(best, best_chains_) = std::pair(std::move(trial), chains);
      return entry->second;
    } catch (const InputError&) {
      return INT64_MAX;  // A band's kernels have no tile that fits.
    }
  }

  const IntegerGraph& graph_;
  const DramTiming& dram_;
  const Optimisations& optimisations_;
  const Hardware hardware_;
  TilingCatalogue catalogue_;
  std::map<std::vector<Chain>, int64_t> cycles_;
  std::vector<Chain> best_chains_;
};

}  // namespace

Sized with_bands(Sized plain, const IntegerGraph& graph, const DramTiming& dram,
                 const Optimisations& optimisations) {
  if (!optimisations.bands || !optimisations.keep_on_chip || !optimisations.concat_in_place) return plain;
  const std::set<std::vector<Chain>> proposals =
      promising_chains(graph, plain.schedule, plain.hardware, dram);
  if (proposals.empty()) return plain;
  BandSearch search(std::move(plain), graph, dram, optimisations);
  for (const std::vector<Chain>& proposal : proposals) search.try_proposal(proposal);
  search.refine();
  return std::move(search.best);
}

}  // namespace nngen
