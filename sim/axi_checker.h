#pragma once

#include <deque>
#include <string>

#include "sim/memory.h"
#include "sim/shim/pins.h"

namespace nngen {

// Watches the buses and the interrupt. Throws CheckError at the first broken AXI rule or stray access.
class AxiChecker {
 public:
  AxiChecker(const Memory& memory, int beat_bytes) : memory_(memory), beat_bytes_(beat_bytes) {}

  // Takes the pins as they are at a rising edge.
  void observe(const Pins& pins);

  // No master asks for anything or has a burst in flight.
  bool is_idle() const;

  // At the interrupt of a call to the host, commands and weights may still be on their way.
  void expect_host_calls() { allows_reads_at_interrupts_ = true; }

 private:
  struct Master {
    const char* name;
    AxiBus Pins::*bus;
    // Write addresses and write data come in either order; each waits here for the other.
    std::deque<AxiAddress> write_requests;
    std::deque<AxiWriteBeat> write_beats;
    int beat_index = 0;
    int open_reads = 0, open_writes = 0;

    bool writes() const { return open_writes > 0 || !write_beats.empty(); }
    bool is_idle(const Pins& pins) const { return !(pins.*bus).requests() && open_reads == 0 && !writes(); }
  };

  [[noreturn]] void fail(const std::string& what) const;
  void check_stability(const char* name, const AxiBus& before, const AxiBus& now) const;
  void check_request(const char* channel, const AxiAddress& request) const;
  void check_write_beat(const Master& master) const;
  void observe_master(Master& master, const AxiBus& bus);
  void observe_control(const AxiBus& bus);

  const Memory& memory_;
  int beat_bytes_;
  bool allows_reads_at_interrupts_ = false;
  int64_t cycle_ = 0;
  Pins before_;

  std::array<Master, 2> masters_{{{"maxi", &Pins::maxi}, {"maxi1", &Pins::maxi1}}};
  int control_addresses_ = 0, control_words_ = 0, control_reads_ = 0;  // Not yet answered.
};

}  // namespace nngen
