#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "gen/verilog.h"
#include "io/files.h"
#include "tools/yosys.h"

namespace nngen {
namespace {

using ::testing::ContainsRegex;
using ::testing::Pair;

constexpr const char* smallest_pumped_array = R"(
module top(input CLK, CLK2X, input [200:0] in, input [63:0] pixels, output finished, output [151:0] sums);
  net__mac_array #(.DSP_KIND(2), .DOUBLE_CLOCK(1), .LANES(4), .OUTPUTS(8), .ROW_BITS(9)) inner (
      CLK, CLK2X, in[0], in[1], in[2], in[3+:20], in[23+:128], in[151], in[152], in[153], in[154], in[155], in[156+:9],
      pixels, finished, in[165], in[166+:2], in[168+:3], sums);
endmodule
)";

constexpr const char* readers_of_a_four_pixel_tap = R"(
module top(input CLK, grant, input [31:0] addresses, input [511:0] words, output [511:0] data);
  genvar n;
  for (n = 0; n < 4; n = n + 1) begin : g_pixel
    net__bank_reader #(.BANKS(1), .BANK_BITS(1), .WORD_BITS(3)) reader (
        CLK, grant, addresses[8*n+:8], words[128*n+:128], data[128*n+:128]);
  end
endmodule
)";

constexpr const char* multipliers_of_eight_slices = R"(
module top(input CLK, lane_mode, input [31:0] a, b, input [1023:0] weights, output [1023:0] terms_a, terms_b);
  net__multipliers #(.DSP_KIND(2), .LANES(4), .OUTPUTS(32)) inner (
      CLK, 1'b0, 1'b0, lane_mode, a, b, weights, terms_a, terms_b);
endmodule
)";

Synthesis synthesized(const char* top, const std::vector<std::array<std::string, 3>>& edits, bool timing) {
  auto files = verilog_files({.name = "net", .default_addresses = {0}});
  files["net.v"] = top;
  for (const auto& [module, right, wrong] : edits)
    boost::replace_first(files.at("net__" + module + ".v"), right, wrong);
  const TemporaryFolder folder;
  for (const auto& [name, text] : files) write_file(folder.path() / name, text);
  return synthesize(folder.path(), "top", "xcup", {}, timing);
}

TEST(FastClock, TheArrayKeepsTheRulesAndItsCopiesOfRegisters) {
  const Synthesis result = synthesized(smallest_pumped_array, {}, true);
  const FastClockCheck& check = result.fast_clock.value();
  EXPECT_THAT(check.violations, ::testing::IsEmpty());
  EXPECT_EQ(check.levels, 1);
  EXPECT_THAT(check.crossings,
              ::testing::ElementsAre(Pair("lane mode", 4), Pair("phase", 2), Pair("pixels", 64),
                                     Pair("sums", 4 * 2 * 38), Pair("weights", 16 * (9 + 27))));
  EXPECT_EQ(result.dsp, 16);
  EXPECT_LT(result.widest.loads, 16 * 38) << "one register for all accumulators would have as many";
  EXPECT_THAT(result.slowest.value().nanoseconds, ::testing::AllOf(::testing::Gt(2), ::testing::Le(3)));
  EXPECT_THAT(result.slowest.value().steps.at(0), ContainsRegex("^0.[0-9]+ ns FDRE|^2.[0-9]+ ns RAMB"));
}

TEST(FastClock, PlantedViolationsAreNamed) {
  const Synthesis result = synthesized(
      smallest_pumped_array,
      {{"pumped_dot_product", "earlier_q <= sum;", "earlier_q <= sum + {37'd0, late};"},
       {"pumped_dot_product", "mute && !own_lane_i[lane]", "lane_mode_i && !own_lane_i[lane]"},
       {"clock_phase", "assign late_o = late_q;",
        "reg [19:0] line_q; always @(posedge fast_clk_i) line_q <= {line_q[18:0], ^line_q ^ late_q};"
        "assign late_o = line_q[0];"}},
      false);
  const std::string all = ::testing::PrintToString(result.fast_clock.value().violations);
  EXPECT_THAT(all, ContainsRegex("a carry chain lies before [^ ]*earlier_q"));
  EXPECT_THAT(all, ContainsRegex("[2-9] LUTs lie before [^ ]*line_q"));
  EXPECT_THAT(all, ContainsRegex("an unlisted crossing leads from [^ ]*lane_mode_q to [^ ]* .DSP48E2.RSTM"));
}

TEST(Fanout, CountsEveryLoadButClockPinsAndConstants) {
  const NetlistCell flop{
      "flop", "FDRE", {{"C", {1}}, {"R", {2}}, {"CE", {constant_net}}, {"D", {constant_net}}}};
  const NetlistCell dsp{"dsp", "DSP48E2", {{"CLK", {1}}, {"C", {2, 2}}}};
  const WidestNet widest = widest_net({{flop, flop, flop, dsp}, {{"out", {2}}}, {{2, "RESETN"}}});
  EXPECT_EQ(widest.loads, 6);
  EXPECT_EQ(widest.name, "RESETN");
}

TEST(Fanout, TheReadersOfATapKeepTheirOwnGrants) {
  EXPECT_LT(synthesized(readers_of_a_four_pixel_tap, {}, false).widest.loads, 2 * 128);
}

TEST(Fanout, NoNetDrivesMoreThanTwoPinsOfEachOutputsDsps) {
  EXPECT_LE(synthesized(multipliers_of_eight_slices, {}, false).widest.loads, 2 * 32);
}

}  // namespace
}  // namespace nngen
