#pragma once

#include <optional>

#include "sim/axi_checker.h"
#include "sim/core.h"
#include "sim/dram.h"

namespace nngen {

// A core with the DRAM model on its master port, a register master on its control port, and the checker
// on both. Time passes only inside these calls, and any of them may throw CheckError.
class Testbench {
 public:
  // Takes the core through its reset.
  Testbench(Core& core, Memory& memory, const DramTiming& timing, int axi_width,
            const std::optional<StallOptions>& stalls = {});

  void tick();
  uint32_t read_register(uint32_t offset);
  // Returns the cycle in which the core had taken both address and data.
  int64_t write_register(uint32_t offset, uint32_t value);

  int64_t cycle() const { return cycle_; }
  bool irq() const { return pins_.irq; }
  int64_t last_irq_cycle() const { return last_irq_cycle_; }            // Of its latest rise, or -1.
  int64_t last_transfer_cycle() const { return last_transfer_cycle_; }  // On the master port.
  bool bus_is_idle() const { return checker_.is_idle(); }
  void expect_host_calls() { checker_.expect_host_calls(); }
  const Pins& pins() const { return pins_; }
  Dram& dram() { return dram_; }

 private:
  void tick_for_register(uint32_t offset, int64_t first_cycle);

  Core& core_;
  Dram dram_;
  AxiChecker checker_;
  Stalls control_stalls_;
  Pins pins_;
  int64_t cycle_ = 0, last_irq_cycle_ = -1, last_transfer_cycle_ = 0;
};

}  // namespace nngen
