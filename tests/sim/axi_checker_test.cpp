#include "sim/axi_checker.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;

class BusRules : public ::testing::Test {
 protected:
  // The checker's complaint about these cycles, or "".
  std::string complaint(std::vector<Pins> cycles, bool reset_n = true) {
    AxiChecker checker(memory, 16);
    try {
      for (Pins& pins : cycles) {
        pins.reset_n = reset_n;
        checker.observe(pins);
      }
    } catch (const CheckError& error) {
      return error.what();
    }
    return "";
  }

  static AxiAddress burst(uint32_t address, int beats) {
    return {address, static_cast<uint8_t>(beats - 1), 4, 1};
  }
  static Pins ar(AxiAddress request, bool ready = true) { return {.maxi = {.ar = {request, true, ready}}}; }
  static Pins aw(AxiAddress request) { return {.maxi = {.aw = {request, true, true}}}; }
  static Pins w(uint16_t strobe, bool last, bool ready = true) {
    return {.maxi = {.w = {{{}, strobe, last}, true, ready}}};
  }

  Memory memory{0x1000};
  uint32_t output = memory.allocate("output", 5000, true), input = memory.allocate("input", 20, false);
};

TEST_F(BusRules, RequestsMustBeFullAlignedShortIncrementingBurstsWithinAPage) {
  for (const auto channel : {+[](AxiAddress request) { return ar(request); }, aw}) {
    EXPECT_EQ(complaint({channel(burst(0x1F00, 16))}), "");
    EXPECT_THAT(complaint({channel(burst(0x1F10, 16))}), HasSubstr("4 KB"));
    EXPECT_THAT(complaint({channel(burst(output, 17))}), HasSubstr("too long"));
    EXPECT_THAT(complaint({channel(burst(output + 8, 1))}), HasSubstr("aligned"));
    EXPECT_THAT(complaint({channel({output, 0, 3, 1})}), HasSubstr("full width"));
    EXPECT_THAT(complaint({channel({output, 0, 4, 0})}), HasSubstr("INCR"));
  }
}

TEST_F(BusRules, AStalledChannelHolds) {
  const Pins stalled = ar(burst(input, 1), false);
  EXPECT_EQ(complaint({stalled, stalled, ar(burst(input, 1)), {}}), "");
  EXPECT_THAT(complaint({stalled, {}}), HasSubstr("maxi_arvalid fell"));
  EXPECT_THAT(complaint({stalled, ar(burst(input, 2))}), HasSubstr("maxi_ar* changed"));
  EXPECT_THAT(complaint({w(1, true, false), w(2, true)}), HasSubstr("maxi_w* changed"));
}

TEST_F(BusRules, ReadsMayRunOnToTheEndOfALine) {
  EXPECT_EQ(complaint({ar(burst(input, 4))}), "");
  EXPECT_THAT(complaint({ar(burst(input, 5))}), HasSubstr("leaves the regions"));
  EXPECT_THAT(complaint({ar(burst(input - 16, 2))}), HasSubstr("leaves the regions"));
  EXPECT_THAT(complaint({ar(burst(0, 1))}), HasSubstr("below every region"));
}

TEST_F(BusRules, WritesAreJudgedByTheirStrobesInEitherOrder) {
  const Pins request = aw(burst(output + 4976, 2));
  EXPECT_EQ(complaint({request, w(0xFFFF, false), w(0xFF, true)}), "");
  EXPECT_THAT(complaint({w(0xFFFF, false), w(0x1FF, true), request}), HasSubstr("output + 5000"));
  EXPECT_THAT(complaint({aw(burst(input, 1)), w(1, true)}), HasSubstr("input + 0"));
}

TEST_F(BusRules, WlastMarksTheLastBeatAlone) {
  EXPECT_THAT(complaint({aw(burst(output, 2)), w(1, true)}), HasSubstr("wlast is 1 on beat 1 of 2"));
  EXPECT_THAT(complaint({aw(burst(output, 1)), w(1, false)}), HasSubstr("wlast is 0"));
}

TEST_F(BusRules, TheInterruptWaitsForTheBus) {
  const Pins irq{.irq = true}, response{.maxi = {.b = {{}, true, true}}};
  EXPECT_EQ(complaint({aw(burst(output, 1)), w(1, true), response, irq}), "");
  EXPECT_THAT(complaint({aw(burst(output, 1)), w(1, true), irq}), HasSubstr("interrupt"));
  EXPECT_THAT(complaint({ar(burst(input, 1)), irq}), HasSubstr("interrupt"));
}

TEST_F(BusRules, NothingIsValidDuringReset) {
  EXPECT_THAT(complaint({ar(burst(input, 1))}, false), HasSubstr("during reset"));
}

TEST_F(BusRules, TheControlPortAnswersEachAccessOnceWithoutError) {
  const Pins read{.saxi = {.ar = {{}, true, true}}}, answer{.saxi = {.r = {{}, true, true}}};
  EXPECT_EQ(complaint({read, answer}), "");
  EXPECT_THAT(complaint({read, answer, answer}), HasSubstr("without a read"));
  EXPECT_THAT(complaint({read, {.saxi = {.r = {{.resp = 2}, true, true}}}}), HasSubstr("with an error"));
  EXPECT_THAT(complaint({read, {.saxi = {.r = {{}, true, false}}}, {}}), HasSubstr("saxi_rvalid fell"));
  EXPECT_THAT(complaint({{.saxi = {.aw = {{}, true, true}}}, {.saxi = {.b = {{}, true, true}}}}),
              HasSubstr("without a write"));
}

}  // namespace
}  // namespace nngen
