#include "sim/dram.h"

#include <utility>

namespace nngen {
namespace {

std::optional<StallOptions> with_other_seed(std::optional<StallOptions> stalls) {
  if (stalls) stalls->seed += 0x9e3779b9;
  return stalls;
}

}  // namespace

Dram::Dram(Memory& memory, const DramTiming& timing, int beat_bytes,
           const std::optional<StallOptions>& stalls)
    : first_(memory, timing, beat_bytes, stalls),
      second_(memory, timing, beat_bytes, with_other_seed(stalls)),
      line_cycles_(timing.line_bytes / timing.total_bytes_per_cycle(2)) {}

void Dram::drive(Pins& pins) {
  for (int refusals = 0; busy_cycles_ < 1 && refusals < 2; second_has_turn_ = !second_has_turn_) {
    const bool served = (second_has_turn_ ? second_ : first_).serve_line();
    busy_cycles_ += served ? line_cycles_ : 0;
    refusals = served ? 0 : refusals + 1;
  }
  first_.drive(pins.maxi);
  if (second_is_used_ || !std::exchange(second_is_driven_, true)) second_.drive(pins.maxi1);
}

void Dram::clock(const Pins& pins) {
  first_.clock(pins.maxi);
  second_is_used_ = second_is_used_ || pins.maxi1.requests();
  if (second_is_used_) second_.clock(pins.maxi1);
  busy_cycles_ = std::max(0.0, busy_cycles_ - 1);
}

void Dram::fail_at(std::optional<uint32_t> address) {
  first_.fail_at(address);
  second_.fail_at(address);
}

}  // namespace nngen
