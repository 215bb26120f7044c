#include "sim/dram.h"

#include <gtest/gtest.h>

#include <bit>

#include "sim/axi_checker.h"

namespace nngen {
namespace {

constexpr DramTiming ultra96_timing{13.2, 64, 64, 36, 8};

// A master that asks for bursts as fast as it may. Reads and writes each go round a block of their own.
struct Traffic {
  explicit Traffic(int beat_bytes = 16, DramTiming timing = ultra96_timing,
                   std::optional<StallOptions> stalls = {})
      : beat_bytes(beat_bytes), dram(memory, timing, beat_bytes, stalls), checker(memory, beat_bytes) {}

  AxiAddress request(uint32_t base, int index) const {
    const uint32_t step = stride != 0 ? stride : beats * beat_bytes;
    return {base + offset + index * step % block_bytes, static_cast<uint8_t>(beats - 1),
            static_cast<uint8_t>(std::countr_zero<unsigned>(beat_bytes)), 1};
  }

  void tick() {
    AxiBus& bus = pins.maxi;
    bus.ar = {request(read_base, reads), reads < read_limit, bus.ar.ready};
    bus.aw = {request(write_base, writes), writes < write_limit && !withholds_address, bus.aw.ready};
    bus.w = {{{}, static_cast<uint16_t>(strobe & ((1 << beat_bytes) - 1)), (write_beats + 1) % beats == 0},
             write_beats / beats < write_limit,
             bus.w.ready};
    bus.w.payload.data.fill(write_beats + 1);
    bus.r.ready = bus.b.ready = ready;
    dram.drive(pins);
    checker.observe(pins);
    dram.clock(pins);
    reads += bus.ar.fires();
    writes += bus.aw.fires();
    write_beats += bus.w.fires();
    responses += bus.b.fires();
  }

  void run(int cycles) {
    while (cycles-- > 0) tick();
  }

  int cycles_until(const bool& signal) {
    int cycles = 0;
    do tick();
    while (++cycles < 10000 && !signal);
    return cycles;
  }

  // Bytes a cycle, read and written.
  std::pair<double, double> rates() {
    constexpr int cycles = 40000;
    run(cycles);
    return {1.0 * dram.read_bytes() / cycles, 1.0 * dram.write_bytes() / cycles};
  }

  static constexpr int block_bytes = 16384, endless = 1 << 30;
  int beat_bytes, beats = 16, offset = 0, stride = 0, strobe = 0xFFFF;
  int read_limit = 0, write_limit = 0;
  bool ready = true, withholds_address = false;
  int reads = 0, writes = 0, write_beats = 0, responses = 0;
  Memory memory{0};
  uint32_t write_base = memory.allocate("block", 2 * block_bytes, true), read_base = block_bytes;
  Dram dram;
  AxiChecker checker;
  Pins pins{.reset_n = true};
};

TEST(Dram, TheFirstReadBeatComesAfterTheLatency) {
  Traffic traffic;
  traffic.read_limit = 1;
  traffic.tick();
  ASSERT_TRUE(traffic.pins.maxi.ar.fires());
  EXPECT_EQ(traffic.cycles_until(traffic.pins.maxi.r.valid), 64);
}

// Bytes a cycle, with the first port reading, and the second reading and perhaps writing.
double rate_of_two_ports(const DramTiming& timing, bool writes) {
  constexpr int cycles = 40000;
  Traffic traffic(16, timing);
  for (int cycle = 0; cycle < cycles; ++cycle) {
    for (AxiBus* bus : {&traffic.pins.maxi, &traffic.pins.maxi1}) {
      bus->ar = {traffic.request(traffic.read_base, 0), true, bus->ar.ready};
      bus->r.ready = bus->b.ready = true;
    }
    AxiBus& second = traffic.pins.maxi1;
    second.aw = {traffic.request(traffic.write_base, 0), writes, second.aw.ready};
    second.w.valid = writes;
    traffic.dram.drive(traffic.pins);
    traffic.dram.clock(traffic.pins);
  }
  return static_cast<double>(traffic.dram.read_bytes() + traffic.dram.write_bytes()) / cycles;
}

TEST(Dram, TheLargerBoardsMoveABeatEachWayWithinTheirLimits) {
  for (const char* board : {"kv260", "zcu104"}) {
    const DramTiming timing = load_board(board).dram;
    Traffic reading(16, timing), mixed(16, timing);
    reading.read_limit = mixed.read_limit = mixed.write_limit = Traffic::endless;
    EXPECT_NEAR(reading.rates().first, 16, 0.1);
    const auto [read, written] = mixed.rates();
    EXPECT_NEAR(read + written, 23.9, 0.1);
    EXPECT_NEAR(rate_of_two_ports(timing, false), 32, 0.2);
    EXPECT_NEAR(rate_of_two_ports(timing, true), 35.5, 0.5);
  }
}

TEST(Dram, WithoutAFigureForTwoPortsTheyShareThatOfOne) {
  EXPECT_NEAR(rate_of_two_ports(ultra96_timing, true), 13.1, 0.1);
}

TEST(Dram, AWriteIsAnsweredAfterTheLatencyAndIsVisibleOnlyThen) {
  Traffic traffic;
  traffic.write_limit = 1;
  traffic.strobe = 0b101;
  while (traffic.write_beats < 16) traffic.tick();
  const std::span<uint8_t> last_beat = traffic.memory.at(15 * 16, 3);
  traffic.run(35);
  EXPECT_EQ(traffic.responses, 0);
  EXPECT_EQ(last_beat[0], 0);
  traffic.tick();
  EXPECT_EQ(traffic.responses, 1);
  EXPECT_EQ(std::vector(last_beat.begin(), last_beat.end()), (std::vector<uint8_t>{16, 0, 16}));
}

TEST(Dram, AReadAskedBeforeTheResponseGetsTheOldData) {
  for (const int delay : {10, 60}) {
    Traffic traffic;
    traffic.beats = traffic.write_limit = 1;
    traffic.read_base = traffic.write_base;
    traffic.run(delay);
    traffic.read_limit = 1;
    traffic.cycles_until(traffic.pins.maxi.r.valid);
    EXPECT_EQ(traffic.pins.maxi.r.payload.data[0], delay > 36 ? 1 : 0);
  }
}

TEST(Dram, LongBurstsReachTheBandwidthAloneAndShareItFairly) {
  for (const auto& [reading, writing] : {std::pair{1, 0}, {0, 1}, {1, 1}}) {
    Traffic traffic;
    traffic.read_limit = reading * Traffic::endless;
    traffic.write_limit = writing * Traffic::endless;
    const auto [read, written] = traffic.rates();
    EXPECT_LE(read + written, 13.2);
    EXPECT_NEAR(read, 13.2 * reading / (reading + writing), 0.03);
    EXPECT_NEAR(written, 13.2 * writing / (reading + writing), 0.03);
  }
}

TEST(Dram, ANarrowBusMovesABeatACycleEachWay) {
  Traffic traffic(4);
  traffic.read_limit = traffic.write_limit = Traffic::endless;
  const auto [read, written] = traffic.rates();
  EXPECT_NEAR(read, 4, 0.01);
  EXPECT_NEAR(written, 4, 0.01);
}

TEST(Dram, ASlowMemoryLimitsA64BitBus) {
  Traffic traffic(8, {7.5, 64, 30, 20, 8});
  traffic.read_limit = Traffic::endless;
  EXPECT_NEAR(traffic.rates().first, 7.5, 0.02);
}

TEST(Dram, ABurstPaysForEveryLineThatItTouches) {
  Traffic traffic;
  traffic.read_limit = Traffic::endless;
  traffic.beats = 8;
  traffic.stride = 256;
  traffic.offset = 16;
  EXPECT_NEAR(traffic.rates().first, 13.2 * 2 / 3, 0.03);
}

TEST(Dram, ShortBurstsAreLimitedByThoseInFlight) {
  Traffic traffic;
  traffic.read_limit = Traffic::endless;
  traffic.beats = 1;
  EXPECT_NEAR(traffic.rates().first, 8.0 * 16 / 65, 0.01);
}

TEST(Dram, AWaitingMasterEarnsNoCredit) {
  Traffic traffic;
  traffic.read_limit = traffic.write_limit = Traffic::endless;
  traffic.ready = false;
  traffic.run(5000);
  EXPECT_EQ(traffic.reads, 8);
  EXPECT_EQ(traffic.writes, 8);
  const int64_t written_before = traffic.dram.write_bytes();
  traffic.ready = true;
  traffic.run(100);
  EXPECT_LE(traffic.dram.read_bytes() + traffic.dram.write_bytes() - written_before, 100 * 13.2 + 2 * 64);
}

TEST(Dram, AFailingWriteChangesNothing) {
  Traffic traffic;
  traffic.write_limit = 2;
  traffic.dram.fail_at(255);
  traffic.cycles_until(traffic.pins.maxi.b.valid);
  EXPECT_EQ(traffic.pins.maxi.b.payload.resp, 2);
  traffic.cycles_until(traffic.pins.maxi.b.valid);
  EXPECT_EQ(traffic.pins.maxi.b.payload.resp, 0);
  EXPECT_EQ(traffic.memory.at(0, 1)[0], 0);
  EXPECT_EQ(traffic.memory.at(256, 1)[0], 17);
}

TEST(Dram, StallsKeepTheRulesAndTheDataAndTakeDataBeforeAddresses) {
  Traffic traffic(16, ultra96_timing, StallOptions{.seed = 3});
  traffic.read_limit = traffic.write_limit = 64;
  traffic.withholds_address = true;
  traffic.run(1000);
  EXPECT_EQ(traffic.write_beats, 16);
  traffic.withholds_address = false;
  traffic.run(20000);
  EXPECT_TRUE(traffic.checker.is_idle());
  EXPECT_EQ(traffic.dram.read_bytes(), Traffic::block_bytes);
  for (int beat = 0; beat < 1024; ++beat) ASSERT_EQ(traffic.memory.at(16 * beat, 16)[15], (beat + 1) % 256);
}

}  // namespace
}  // namespace nngen
