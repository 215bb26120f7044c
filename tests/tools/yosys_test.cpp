#include "tools/yosys.h"

#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "io/files.h"

namespace nngen {

constexpr const char* one_of_each = R"(
module tiny(input clk, input write, input [9:0] address, input [15:0] a, b, input [5:0] bits,
            output [31:0] product, output reg [15:0] word, output reg parity_q, output delayed);
  assign product = a * b;
  reg [15:0] memory[0:1023];
  always @(posedge clk) if (write) memory[address] <= a;
  always @(posedge clk) word <= memory[address];
  reg [15:0] delay;
  always @(posedge clk) delay <= {delay[14:0], write};
  assign delayed = delay[15];
  always @(posedge clk) parity_q <= ^{bits[4:0], delayed};
endmodule
)";

TEST(Yosys, CountsTheCellsOfATinyDesign) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a b; c" / "tiny design.v", one_of_each);
  std::vector<double> fractions;
  const Synthesis result =
      synthesize(folder.path() / "a b; c", "tiny", "xcup",
                 [&](std::string_view, double fraction) { fractions.push_back(fraction); });
  EXPECT_EQ(result.dsp, 1);
  EXPECT_EQ(result.bram36, 0.5);
  EXPECT_EQ(result.uram, 0);
  EXPECT_EQ(result.unregistered_dsps, 1);
  EXPECT_EQ(result.unregistered_rams, 1);
  EXPECT_EQ(result.ff, 1);
  EXPECT_EQ(result.lut, 2);
  EXPECT_THAT(result.luts_by_cell,
              ::testing::ElementsAre(::testing::Pair("LUT6", 1), ::testing::Pair("SRL16E", 1)));
  EXPECT_EQ(result.logic_levels, 2);
  EXPECT_EQ(result.deepest_endpoint, "parity_q (FDRE.D)");
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_EQ(std::set(fractions.begin(), fractions.end()).size(), 9);  // Each of eight passes, and the end.
}

TEST(Yosys, ShowsItsErrors) {
  const TemporaryFolder folder;
  write_file(folder.path() / "tiny.v", "module tiny(;");
  EXPECT_THAT([&] { synthesize(folder.path(), "tiny", "xcup"); },
              ::testing::ThrowsMessage<CheckError>(::testing::HasSubstr("tiny.v:1")));
}

TEST(Yosys, RefusesAnEmptyFolderAndNamesThatAreNotWords) {
  const TemporaryFolder folder;
  EXPECT_THROW(synthesize(folder.path(), "tiny", "xcup"), InputError);
  write_file(folder.path() / "tiny.v", one_of_each);
  EXPECT_THROW(synthesize(folder.path(), "tiny; stat", "xcup"), InputError);
  EXPECT_THROW(synthesize(folder.path(), "tiny", ""), InputError);
}

}  // namespace nngen
