#pragma once

#include "sim/dram_port.h"

namespace nngen {

// The memory behind the masters, with the timing that every cycle figure rests on. A line takes its port's
// bandwidth, and that of the whole DRAM, which the ports get in turn.
class Dram {
 public:
  Dram(Memory& memory, const DramTiming& timing, int beat_bytes,
       const std::optional<StallOptions>& stalls = {});

  // Sets the slaves' signals for this cycle. They never depend on the masters' in the same cycle.
  void drive(Pins& pins);
  // Takes the transfers of this cycle's rising edge.
  void clock(const Pins& pins);

  // From now on, bursts that touch this address get SLVERR, and write nothing.
  void fail_at(std::optional<uint32_t> address);

  // Whole beats, since the beginning.
  int64_t read_bytes() const { return first_.read_bytes() + second_.read_bytes(); }
  int64_t write_bytes() const { return first_.write_bytes() + second_.write_bytes(); }

 private:
  DramPort first_, second_;
  double line_cycles_;
  double busy_cycles_ = 0;
  bool second_has_turn_ = false;
  // Most designs have one master, so the second port's signals stand still until its first request.
  bool second_is_driven_ = false, second_is_used_ = false;
};

}  // namespace nngen
