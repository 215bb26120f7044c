#include "gen/verilog.h"

#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "io/names.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;

Hardware sample_hardware() {
  return {.name = "net",
          .dsp_kind = DspKind::dsp48e2,
          .axi_width = 64,
          .banks = 4,
          .bank_words = 256,
          .weight_rows = 64,
          .units = {.tables = true},
          .default_addresses = {0x300, 0, 0x40, 0x80},
          .default_map_bytes = 0x400};
}

TEST(VerilogFiles, TheTopHasLiteralWidthsAndTheHardwaresParameters) {
  const std::string top = verilog_files(sample_hardware()).at("net.v");
  for (const char* text :
       {"output wire  [63:0] maxi_wdata,", "output wire   [7:0] maxi_wstrb,",
        "input  wire  [11:0] saxi_araddr,", " saxi_rready\n);", "net__core #(", ".reset_n_i(RESETN)",
        ".maxi_rready_o(maxi_rready)", ".DSP_KIND(2)", ".HAS_TABLES(1)", ".HAS_MIX(0)", ".REGIONS(4)",
        ".DEFAULT_ADDRESSES(128'h00000080_00000040_00000000_00000300)"}) {
    EXPECT_THAT(top, HasSubstr(text));
  }
}

TEST(VerilogFiles, EveryModuleCarriesTheDesignsName) {
  for (const auto& [name, text] : verilog_files(sample_hardware())) {
    EXPECT_THAT(name, ::testing::MatchesRegex(R"(net(__\w+)?\.v)"));
    EXPECT_THAT(text, HasSubstr("module " + name.substr(0, name.size() - 2)));
    EXPECT_THAT(text, ::testing::Not(HasSubstr("nngen_")));
  }
}

TEST(VerilogFiles, EachDefinesItsOwnMacrosAndLeavesNoneBehind) {
  const std::regex use(R"(`(NNGEN_\w+))");
  int uses = 0;
  for (const auto& [name, text] : verilog_files(sample_hardware())) {
    EXPECT_EQ(text.find("`include"), std::string::npos) << name;
    for (std::sregex_iterator match(text.begin(), text.end(), use), end; match != end; ++match, ++uses) {
      EXPECT_NE(text.find("`define " + match->str(1)), std::string::npos) << name << " " << match->str();
      EXPECT_NE(text.find("`undef " + match->str(1) + "\n"), std::string::npos)
          << name << " " << match->str();
    }
  }
  EXPECT_GT(uses, 0);
}

TEST(VerilogFiles, NoOtherIpCanTakeTheNameOfAModule) {
  const auto files = verilog_files(sample_hardware());
  std::set<std::string> names = {safe_identifier("net_"), safe_identifier("net__")};
  for (const auto& [file, text] : files) names.insert(safe_identifier(file.substr(0, file.size() - 2)));
  ASSERT_TRUE(names.contains("net_bank"));
  std::set<std::string> taken;
  for (const std::string& name : names) {
    Hardware hardware = sample_hardware();
    hardware.name = name;
    for (const auto& [file, text] : verilog_files(hardware)) EXPECT_TRUE(taken.insert(file).second) << file;
  }
}

TEST(HardwareId, EveryFieldChangesIt) {
  std::vector<Hardware> variants(20, sample_hardware());
  variants[1].name = "other";
  variants[2].dsp_kind = DspKind::inferred;
  variants[3].axi_width = 32;
  variants[4].lanes = 8;
  variants[5].outputs = 32;
  variants[6].banks = 5;
  variants[7].bank_words = 512;
  variants[8].weight_rows = 128;
  variants[9].units.tables = false;
  variants[10].units.logarithmic_tables = true;
  variants[11].units.mix = true;
  variants[12].units.arg_select = true;
  variants[13].default_addresses[3] = 0xC0;
  variants[14].default_map_bytes = 0x440;
  variants[17].partial_sums = 128;
  variants[15].spare_registers = 1;
  variants[16].banks_in_uram = true;
  variants[18].host_calls = true;
  variants[19].row_operations = true;
  std::set<uint64_t> ids = {hardware_id(sample_hardware())};
  for (const Hardware& variant : variants) ids.insert(hardware_id(variant));
  EXPECT_EQ(ids.size(), variants.size());
}

}  // namespace
}  // namespace nngen
