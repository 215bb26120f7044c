#include "sim/stalls.h"

namespace nngen {

Stalls::Stalls(const std::optional<StallOptions>& options, uint32_t channel) {
  if (!options) return;
  std::seed_seq seeds{options->seed, channel};
  random_.seed(seeds);
  longest_ = options->longest;
}

bool Stalls::draw() {
  constexpr uint32_t always = 8, spells_per_block = 32, longest_spell = 128;
  if (spell_cycles_ == 0) {
    const bool blocked = random_() % spells_per_block == 0;
    spell_eighths_ = blocked ? always : 2 * (random_() % 4);
    spell_cycles_ = 1 + random_() % (blocked ? longest_ : longest_spell);
  }
  --spell_cycles_;
  return random_() % always < spell_eighths_;
}

}  // namespace nngen
