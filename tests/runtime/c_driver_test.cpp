#include <gmock/gmock.h>

#include <map>
#include <utility>

#include "runtime/c/nngen.h"

namespace {

using testing::ElementsAre;

// The driver on a mock register file whose frames take `frame_time`. Each read takes a microsecond.
struct CDriver : testing::Test {
  static CDriver& self(void* context) { return *static_cast<CDriver*>(context); }

  uint32_t read(uint32_t offset) {
    ++now;
    return offset == NNGEN_REG_BUSY ? now < busy_until : registers[offset];
  }

  void write(uint32_t offset, uint32_t value) {
    registers[offset] = value;
    if (offset == NNGEN_REG_RESET) busy_until = now + 5;
    if (offset != NNGEN_REG_START) return;
    busy_until = now + frame_time;
    events.emplace_back("start");
  }

  void log(const char* action, const nngen_region* region) {
    events.push_back(action + std::to_string(region->address_register));
  }

  void SetUp() override { ASSERT_EQ(nngen_open(&device, &platform), NNGEN_OK); }
  nngen_status run() { return nngen_run(&device, regions.data(), regions.size(), 1000); }

  std::map<uint32_t, uint32_t> registers = {
      {0x00, 0x4E474E4E}, {0x04, 1}, {0x08, 0x04030201}, {0x0C, 0x88070605}, {0x80, 64}};
  std::vector<uint8_t> image = {0x4E, 0x4E, 0x47, 0x4E, 1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 0x88};
  std::vector<nngen_region> regions = {{NNGEN_TEMPORARIES, 0, 64, 0x1000},
                                       {NNGEN_OUTPUT, 1, 64, 0x2000},
                                       {NNGEN_INPUT, 2, 64, 0xFFFFFFC0},
                                       {NNGEN_PARAMETERS, 5, 16, 0x4000, image.data()}};
  uint64_t now = 0, busy_until = 0, frame_time = 100;
  std::vector<std::string> events;
  nngen_device device{};
  nngen_platform platform = {
      .context = this,
      .read_register = [](void* context, uint32_t offset) { return self(context).read(offset); },
      .write_register = [](void* context, uint32_t offset,
                           uint32_t value) { self(context).write(offset, value); },
      .microseconds = [](void* context) { return self(context).now; },
      .flush = [](void* context, const nngen_region* region) { self(context).log("flush", region); },
      .invalidate = [](void* context,
                       const nngen_region* region) { self(context).log("invalidate", region); },
  };
};

TEST_F(CDriver, OpenChecksTheMagicAndTheFormat) {
  EXPECT_EQ(device.hardware_id, 0x8807060504030201);
  registers[0x04] = 2;
  EXPECT_EQ(nngen_open(&device, &platform), NNGEN_WRONG_FORMAT);
  registers[0x00] = 0;
  EXPECT_EQ(nngen_open(&device, &platform), NNGEN_NO_DEVICE);
}

TEST_F(CDriver, AFrameWritesEveryAddressAndKeepsTheCacheRight) {
  EXPECT_EQ(nngen_prepare(&device, regions.data(), regions.size()), NNGEN_OK);
  EXPECT_THAT(std::exchange(events, {}), ElementsAre("flush0", "flush1", "flush2", "flush5"));
  EXPECT_EQ(run(), NNGEN_OK);
  EXPECT_GE(now, busy_until);
  EXPECT_THAT(events, ElementsAre("flush1", "flush2", "start", "invalidate1"));
  EXPECT_THAT(registers,
              testing::IsSupersetOf(std::map<uint32_t, uint32_t>{
                  {0x28, 0}, {0x80, 0}, {0x84, 0x1000}, {0x88, 0x2000}, {0x8C, 0xFFFFFFC0}, {0x98, 0x4000}}));
}

TEST_F(CDriver, WaitsForTheInterruptIfThePlatformHasOne) {
  platform.wait_for_interrupt = [](void* context, uint64_t) {
    self(context).now = self(context).busy_until;
    self(context).events.emplace_back("sleep");
  };
  platform.flush = platform.invalidate = nullptr;
  nngen_open(&device, &platform);
  EXPECT_EQ(run(), NNGEN_OK);
  EXPECT_THAT(events, ElementsAre("start", "sleep"));
  EXPECT_EQ(registers[0x28], 3);  // The frame's end, and calls to the host.
}

TEST_F(CDriver, BadParametersAndRegionsNeverStart) {
  regions[2].bytes = 65;
  EXPECT_EQ(run(), NNGEN_BAD_REGION);
  regions[2].bus_address = 32;
  EXPECT_EQ(run(), NNGEN_BAD_REGION);
  regions[2].bus_address = 0;
  image[15] = 0;
  EXPECT_EQ(run(), NNGEN_WRONG_HARDWARE);
  image[4] = 2;
  EXPECT_EQ(run(), NNGEN_WRONG_FORMAT);
  image[0] = 0;
  EXPECT_EQ(run(), NNGEN_BAD_PARAMETERS);
  regions.pop_back();
  EXPECT_EQ(run(), NNGEN_BAD_PARAMETERS);
  EXPECT_EQ(nngen_wait(&device, 10), NNGEN_NOT_STARTED);
  EXPECT_THAT(events, ElementsAre());
}

TEST_F(CDriver, TimesOutAndRecoversByReset) {
  frame_time = 1000000;
  EXPECT_EQ(run(), NNGEN_TIMEOUT);
  EXPECT_NEAR(now, 1000, 20);
  EXPECT_EQ(run(), NNGEN_BUSY);
  EXPECT_EQ(nngen_reset(&device, 2), NNGEN_TIMEOUT);
  EXPECT_EQ(nngen_reset(&device, 100), NNGEN_OK);
  frame_time = 100;
  EXPECT_EQ(run(), NNGEN_OK);
}

TEST_F(CDriver, ReportsTheHardwaresErrorAndItsAddress) {
  registers[0x3C] = 2;
  registers[0x40] = 0x2040;
  EXPECT_EQ(run(), NNGEN_WRITE_ERROR);
  EXPECT_EQ(nngen_error_address(&device), 0x2040);
}

TEST_F(CDriver, ReadsTheProfile) {
  for (uint32_t offset = 0x44; offset <= 0x58; offset += 4) registers[offset] = offset;
  EXPECT_THAT(nngen_read_profile(&device), testing::FieldsAre(0x48, 0x44, 0x4C, 0x50, 0x54, 0x58));
}

}  // namespace
