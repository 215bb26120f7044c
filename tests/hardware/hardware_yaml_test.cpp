#include "hardware/hardware_yaml.h"

#include <set>

#include "tests/support/refusal.h"

namespace nngen {
namespace {

constexpr const char* format_1_hardware = R"(
format: 1
name: net
dsp_kind: dsp48e1
axi_width: 64
array: {pixels: 2, inputs: 8, outputs: 32}
memories: {activation_banks: 5, words_per_bank: 512, banks_in_uram: true, weight_rows: 1024, partial_sums: 128}
units: {tables: true, logarithmic_tables: false, mix: false, arg_select: true}
default_map: {addresses: [0x80000000, 0, 64, 0x100], spare_registers: 1, bytes: 2147484000}
)";

TEST(HardwareYaml, ReadsFormat1AndWhatItWrites) {
  const Hardware hardware{.name = "net",
                          .dsp_kind = DspKind::dsp48e1,
                          .axi_width = 64,
                          .lanes = 8,
                          .outputs = 32,
                          .banks = 5,
                          .bank_words = 512,
                          .weight_rows = 1024,
                          .units = {.tables = true, .arg_select = true},
                          .default_addresses = {0x80000000, 0, 64, 256},
                          .default_map_bytes = 2147484000,
                          .spare_registers = 1,
                          .banks_in_uram = true,
                          .partial_sums = 128};
  EXPECT_EQ(parse_hardware_yaml(format_1_hardware, "h.yaml"), hardware);
  EXPECT_EQ(parse_hardware_yaml(hardware_yaml(hardware), "h.yaml"), hardware);
}

TEST(HardwareYaml, TheArraysPixelsAndClockAreStoredAndChangeTheId) {
  Hardware hardware = parse_hardware_yaml(format_1_hardware, "h.yaml");
  hardware.dsp_kind = DspKind::dsp48e2;
  std::set<uint64_t> ids;
  for (const int pixels : {2, 4}) {
    for (const bool double_clock : {false, true}) {
      hardware.pixels = pixels;
      hardware.double_clock = double_clock;
      EXPECT_EQ(parse_hardware_yaml(hardware_yaml(hardware), "h.yaml"), hardware);
      ids.insert(hardware_id(hardware));
    }
  }
  EXPECT_EQ(ids.size(), 4);
}

TEST(HardwareYaml, RefusesHardwareThatCannotBeBuilt) {
  const auto parse_edited = [](const std::string& from, const std::string& to) {
    std::string text = format_1_hardware;
    parse_hardware_yaml(text.replace(text.find(from), from.size(), to), "h.yaml");
  };
  EXPECT_REFUSAL(parse_edited("net", "a;b"), "h.yaml:3: 'name' must be an identifier");
  EXPECT_REFUSAL(parse_edited("outputs: 32", "outputs: 20"), "h.yaml:6: 'outputs' must be a power of two");
  EXPECT_REFUSAL(parse_edited("outputs: 32", "outputs: 32, double_clock: true"),
                 "unless dsp_kind is dsp48e2");
  EXPECT_REFUSAL(parse_edited("0x100", "0x101"), "h.yaml:9: 'addresses' must be multiples of 64");
}

}  // namespace
}  // namespace nngen
