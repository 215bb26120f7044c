#pragma once

#include <cstdint>
#include <optional>
#include <random>

namespace nngen {

struct StallOptions {
  uint32_t seed = 0;
  int64_t longest = 300;  // Cycles of the rare long stall.
};

// Says, cycle by cycle, whether one channel is held up. Calm, busy and blocked spells take turns.
class Stalls {
 public:
  // Without options it never stalls. Each `channel` number has a sequence of its own.
  Stalls(const std::optional<StallOptions>& options, uint32_t channel);

  bool next() { return longest_ > 0 && draw(); }

 private:
  bool draw();

  std::mt19937 random_;
  int64_t longest_ = 0;
  int64_t spell_cycles_ = 0;
  uint32_t spell_eighths_ = 0;  // The chance of a stall in each cycle of this spell.
};

}  // namespace nngen
