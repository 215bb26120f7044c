// Each fault ends in a defined status with the bus drained, and the next frame is right.
#include <random>

#include "lower/command_lists.h"
#include "tests/cosim/rig.h"

namespace nngen::testing {
namespace {

class Faults : public ::testing::Test {
 protected:
  void start() {
    loaded.set_inputs(rig.work.inputs);
    rig.write_addresses(loaded);
    rig.bench.write_register(NNGEN_REG_START, 1);
  }

  void wait(int64_t cycles) {
    while (cycles-- > 0) rig.bench.tick();
  }

  void expect_end(nngen_status status) {
    rig.poll_until_idle();
    EXPECT_TRUE(rig.bench.bus_is_idle());
    const int64_t last_transfer = rig.bench.last_transfer_cycle();
    wait(500);
    EXPECT_EQ(rig.bench.last_transfer_cycle(), last_transfer);
    EXPECT_EQ(rig.bench.read_register(NNGEN_REG_ERROR), status);
  }

  void expect_recovery() {
    rig.bench.dram().fail_at(std::nullopt);
    std::ranges::copy(program.parameter_image, parameters());
    EXPECT_TRUE(rig.runs_right(rig.work, program, loaded));
  }

  uint8_t* parameters() { return static_cast<uint8_t*>(loaded.regions().back().data); }

  // Returns its bus address.
  uint32_t spoil_last_command(Queue queue, const std::function<void(Command&)>& spoil) {
    Command command = read_command_lists(program.parameter_image)[queue].back();
    const Bytes& image = program.parameter_image;
    const auto place =
        std::search(image.begin(), image.end(), command.bytes().begin(), command.bytes().end());
    spoil(command);
    std::ranges::copy(command.bytes(), parameters() + (place - image.begin()));
    return loaded.regions().back().bus_address + static_cast<uint32_t>(place - image.begin());
  }

  Rig rig{StallOptions{.seed = 1}};
  const Program& program = rig.compiled.program;
  LoadedProgram loaded{rig.memory, rig.work.graph, program};
  std::mt19937 random{1};
};

TEST_F(Faults, AnErrorResponseIsReportedWithItsAddress) {
  constexpr uint32_t longest_burst = 256;
  for (const nngen_region& region : loaded.regions().subspan(1)) {
    // The image's header, and its last command.
    const bool is_image = region.role == NNGEN_PARAMETERS;
    for (const uint32_t offset : {0U, is_image ? 64U : region.bytes / 2, region.bytes - 1}) {
      rig.bench.dram().fail_at(region.bus_address + offset);
      start();
      expect_end(region.role == NNGEN_OUTPUT ? NNGEN_WRITE_ERROR : NNGEN_READ_ERROR);
      EXPECT_LT(region.bus_address + offset - rig.bench.read_register(NNGEN_REG_ERROR_ADDRESS),
                longest_burst);
      EXPECT_EQ(rig.bench.read_register(NNGEN_REG_IRQ_STATUS), NNGEN_IRQ_DONE);
      expect_recovery();
    }
  }
}

TEST_F(Faults, AnInvalidCommandInAnyQueue) {
  for (const Queue queue : {constants_queue, load_queue, compute_queue, store_queue}) {
    for (const char* field : {"opcode", "region"}) {
      if (!(queue == compute_queue ? compute_layout() : transfer_layout()).fields.contains(field)) continue;
      const uint32_t address = spoil_last_command(queue, [&](Command& command) { command.set(field, 0xFF); });
      start();
      expect_end(NNGEN_INVALID_COMMAND);
      EXPECT_EQ(rig.bench.read_register(NNGEN_REG_ERROR_ADDRESS), address) << field;
      expect_recovery();
    }
  }
}

TEST_F(Faults, ParametersForOtherHardware) {
  parameters()[NNGEN_REG_ID_HIGH] ^= 1;
  start();
  expect_end(NNGEN_WRONG_HARDWARE);
  EXPECT_EQ(rig.bench.dram().write_bytes(), 0);
  expect_recovery();
}

TEST_F(Faults, ASoftResetAtAnyCycle) {
  int interrupted = 0;
  for (int trial = 0; trial < 30; ++trial) {
    start();
    wait(random() % (trial % 2 == 0 ? 1500 : program.estimated_cycles * 5 / 4));
    interrupted += rig.bench.read_register(NNGEN_REG_BUSY);
    rig.bench.write_register(NNGEN_REG_RESET, 1);
    expect_end(NNGEN_OK);
    EXPECT_EQ(rig.bench.read_register(NNGEN_REG_IRQ_STATUS), 0);
    EXPECT_EQ(rig.bench.read_register(NNGEN_REG_ADDRESSES + 4), loaded.regions()[1].bus_address);
    expect_recovery();
  }
  EXPECT_GT(interrupted, 20);
}

TEST_F(Faults, ASoftResetEndsAFrameThatWaitsForEver) {
  spoil_last_command(store_queue, [](Command& command) { command.set_each("tokens", {0, 0, 1000, 0}); });
  start();
  wait(5 * program.estimated_cycles);
  EXPECT_EQ(rig.bench.read_register(NNGEN_REG_BUSY), 1);
  rig.bench.write_register(NNGEN_REG_RESET, 1);
  expect_end(NNGEN_OK);
  expect_recovery();
}

TEST_F(Faults, AStartWhileBusyAndNewAddressesLeaveTheFrameAlone) {
  start();
  while (rig.bench.read_register(NNGEN_REG_CYCLES) < program.estimated_cycles / 2) {
    rig.bench.write_register(NNGEN_REG_ADDRESSES + 4, 0);
    rig.bench.write_register(NNGEN_REG_START, 1);
    ASSERT_LT(rig.bench.cycle(), program.estimated_cycles);
  }
  expect_end(NNGEN_OK);
  EXPECT_EQ(loaded.outputs(), rig.work.expected);
  expect_recovery();
}

TEST_F(Faults, UnmappedRegistersReadZeroAndIgnoreWrites) {
  start();
  const uint32_t first_free = NNGEN_REG_ADDRESSES + 4 * rig.compiled.hardware.default_addresses.size();
  for (uint32_t offset = NNGEN_REG_BANK_WAIT + 4; offset < NNGEN_REGISTER_SPACE_BYTES; offset += 4) {
    if (offset == NNGEN_REG_MAP_BYTES) offset = first_free;
    rig.bench.write_register(offset, UINT32_MAX);
    ASSERT_EQ(rig.bench.read_register(offset), 0) << offset;
  }
  expect_end(NNGEN_OK);
  EXPECT_EQ(loaded.outputs(), rig.work.expected);
  expect_recovery();
}

TEST(Counter, CountsOneLayersCyclesInSteps) {
  Rig rig;
  LoadedProgram loaded(rig.memory, rig.work.graph, rig.compiled.program);
  loaded.set_inputs(rig.work.inputs);
  rig.bench.write_register(NNGEN_REG_COUNTER_TARGET, 1);
  rig.bench.write_register(NNGEN_REG_COUNTER_DIVIDER, 9);
  const FrameRun run = Host(rig.bench, rig.memory).run_frame(rig.compiled.program, loaded.regions());
  EXPECT_NEAR(rig.bench.read_register(NNGEN_REG_COUNTER), run.layers.at(1).cycles / 10.0, 4);
  EXPECT_EQ(rig.bench.read_register(NNGEN_REG_COUNTER_TARGET), 1);
  EXPECT_EQ(rig.bench.read_register(NNGEN_REG_COUNTER_DIVIDER), 9);
}

}  // namespace
}  // namespace nngen::testing
