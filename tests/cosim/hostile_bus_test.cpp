// The checker refuses any write outside the outputs and temporaries, so the bytes round each region stay
// intact.
#include "tests/cosim/rig.h"

namespace nngen::testing {
namespace {

constexpr int64_t long_stall = 100'000;

// Shuts one channel of the master port for a long time, after some transfers on it.
class ChannelBlocker : public Core {
 public:
  ChannelBlocker(Core& core, int channel, int transfers)
      : core_(core), channel_(channel), transfers_left_(transfers) {}

  void tick(Pins& pins) override {
    AxiBus& bus = pins.maxi;
    const std::array<std::pair<bool*, bool*>, 5> channels = {{{&bus.aw.valid, &bus.aw.ready},
                                                              {&bus.w.valid, &bus.w.ready},
                                                              {&bus.ar.valid, &bus.ar.ready},
                                                              {&bus.b.valid, &bus.b.ready},
                                                              {&bus.r.valid, &bus.r.ready}}};
    const auto [valid, ready] = channels.at(channel_);
    const bool blocks = transfers_left_ == 0 && blocked_cycles < long_stall, to_core = channel_ >= 3;
    const bool offered = *valid;
    if (blocks) *(to_core ? valid : ready) = false;
    core_.tick(pins);
    if (blocks && to_core) *valid = offered;
    if (blocks) *ready = false;
    blocked_cycles += blocks && *valid;
    transfers_left_ -= transfers_left_ > 0 && pins.reset_n && *valid && *ready;
  }

  int64_t blocked_cycles = 0;

 private:
  Core& core_;
  int channel_, transfers_left_;
};

TEST(HostileBus, EachChannelMayStallForAHundredThousandCycles) {
  Rig rig;
  for (int channel = 0; channel < 5; ++channel) {
    Memory memory;
    ChannelBlocker blocker(*rig.core, channel, 3 + 2 * channel);
    Testbench bench(blocker, memory, ultra96_dram(), rig.compiled.hardware.axi_width,
                    StallOptions{7U + channel});
    LoadedProgram loaded(memory, rig.work.graph, rig.compiled.program);
    loaded.set_inputs(rig.work.inputs);
    Host(bench, memory).run_frame(rig.compiled.program, loaded.regions());
    EXPECT_EQ(loaded.outputs(), rig.work.expected) << channel;
    EXPECT_EQ(blocker.blocked_cycles, long_stall) << channel;
  }
}

TEST(HostileBus, ResultsDependOnNeitherAddressesNorStallsNorFirstContents) {
  uint32_t seed = 0;
  for (const uint32_t base : {0U, 0xFC0U, 0x7FFFDFC0U, 0x80000F80U, 0xFFFE0040U}) {
    Rig rig(StallOptions{++seed});
    rig.memory = Memory(base);
    LoadedProgram loaded(rig.memory, rig.work.graph, rig.compiled.program, seed);
    EXPECT_TRUE(rig.runs_right(rig.work, rig.compiled.program, loaded)) << base;
  }
}

}  // namespace
}  // namespace nngen::testing
