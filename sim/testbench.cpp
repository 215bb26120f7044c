#include "sim/testbench.h"

#include <cstring>

#include "axi/ports.h"
#include "base/error.h"

namespace nngen {
namespace {

constexpr int register_timeout_cycles = 10000;

// Short, so that polling still follows the layers.
std::optional<StallOptions> brief_stalls(const std::optional<StallOptions>& stalls) {
  if (!stalls) return std::nullopt;
  return StallOptions{.seed = ~stalls->seed, .longest = 8};
}

}  // namespace

Testbench::Testbench(Core& core, Memory& memory, const DramTiming& timing, int axi_width,
                     const std::optional<StallOptions>& stalls)
    : core_(core),
      dram_(memory, timing, axi_width / 8, stalls),
      checker_(memory, axi_width / 8),
      control_stalls_(brief_stalls(stalls), 0) {
  // The reset is synchronous, so the outputs are random at first: only its last cycle is checked.
  for (int i = 0; i < reset_cycles; ++i) core_.tick(pins_);
  checker_.observe(pins_);
  pins_.reset_n = true;
  tick();
}

void Testbench::tick() {
  const bool irq_before = pins_.irq;
  dram_.drive(pins_);
  core_.tick(pins_);
  checker_.observe(pins_);
  dram_.clock(pins_);
  ++cycle_;
  if (pins_.irq && !irq_before) last_irq_cycle_ = cycle_;
  if (pins_.maxi.fires() || pins_.maxi1.fires()) last_transfer_cycle_ = cycle_;
}

void Testbench::tick_for_register(uint32_t offset, int64_t first_cycle) {
  if (cycle_ - first_cycle > register_timeout_cycles) {
    throw CheckError(fmt::format("saxi does not answer an access to register {:#04x}", offset));
  }
  tick();
}

uint32_t Testbench::read_register(uint32_t offset) {
  AxiBus& bus = pins_.saxi;
  const int64_t first_cycle = cycle_;
  bus.ar.payload.addr = offset % (1 << control_address_bits);
  bus.ar.valid = true;
  do {
    bus.r.ready = !control_stalls_.next();
    tick_for_register(offset, first_cycle);
    if (bus.ar.fires()) bus.ar.valid = false;
  } while (!bus.r.fires());
  uint32_t value = 0;
  std::memcpy(&value, bus.r.payload.data.data(), sizeof value);
  return value;
}

int64_t Testbench::write_register(uint32_t offset, uint32_t value) {
  AxiBus& bus = pins_.saxi;
  const int64_t first_cycle = cycle_;
  bus.aw.payload.addr = offset % (1 << control_address_bits);
  std::memcpy(bus.w.payload.data.data(), &value, sizeof value);
  bus.w.payload.strb = 0xF;
  bool address_due = true, data_due = true;
  int64_t taken_cycle = 0;
  do {
    bus.aw.valid = address_due && (bus.aw.valid || !control_stalls_.next());
    bus.w.valid = data_due && (bus.w.valid || !control_stalls_.next());
    bus.b.ready = !control_stalls_.next();
    tick_for_register(offset, first_cycle);
    if (bus.aw.fires() || bus.w.fires()) taken_cycle = cycle_;
    address_due = address_due && !bus.aw.fires();
    data_due = data_due && !bus.w.fires();
  } while (!bus.b.fires());
  return taken_cycle;
}

}  // namespace nngen
