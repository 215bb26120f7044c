#include "gen/vivado.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "gen/ipxact.h"
#include "io/files.h"
#include "tools/process.h"

namespace nngen {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class VivadoScript : public ::testing::Test {
 protected:
  void generate(const Board& board, bool double_clock = false, int axi_ports = 1) {
    CompiledDesign design{
        .board = board,
        .hardware = {.name = "net", .axi_width = board.axi_width, .default_addresses = {0, 64}}};
    design.hardware.double_clock = double_clock;
    design.hardware.axi_ports = axi_ports;
    design.program.map_bytes = 3'000'000;
    files = vivado_files(design);
    files["ip/component.xml"] = ip_package(design.hardware).at("component.xml");
  }

  // What the script printed, or its error.
  std::string run(const std::string& setup = "") {
    for (const auto& [path, text] : files) write_file(design / path, text);
    write_file(folder.path() / "setup.tcl", setup);
    try {
      return run_program(
          {"tclsh", "tcl"},
          {NNGEN_SOURCE_DIR "/tests/gen/vivado_stand_in.tcl", "setup.tcl", design / "vivado/build.tcl"},
          folder.path());
    } catch (const CheckError& error) {
      return error.what();
    }
  }

  bool has_result(const std::string& ending) const { return exists(design / ("vivado/net." + ending)); }

  TemporaryFolder folder;
  std::filesystem::path design = folder.path() / "a $b [c]";
  DesignFiles files;
};

TEST_F(VivadoScript, BuildsForEveryBoard) {
  for (const Board& board : built_in_boards()) {
    generate(board);
    EXPECT_THAT(run(), AllOf(HasSubstr("part " + board.part), HasSubstr("net net_0/irq zynq/"),
                             HasSubstr(fmt::format("timing is met at {:.3f} MHz", board.clock_mhz))));
    for (const char* ending : {"bit", "hwh", "dtso", "xsa"}) EXPECT_TRUE(has_result(ending)) << board.name;
  }
  EXPECT_THAT(run("set generated srcs"), HasSubstr("timing is met"));
}

TEST_F(VivadoScript, WiresEachKindOfZynq) {
  Board narrow = load_board("ultra96");
  narrow.axi_width = 32;
  generate(narrow);
  EXPECT_THAT(run(),
              AllOf(HasSubstr("preset avnet.com:ultra96v2:part0:1.2"), HasSubstr("SAXIGP2__DATA_WIDTH 32"),
                    HasSubstr("bus net_0/maxi zynq/S_AXI_HP0_FPD"), HasSubstr("net zynq/pl_clk0 net_0/CLK"),
                    HasSubstr("net reset_sync/peripheral_aresetn net_0/RESETN"),
                    HasSubstr("-offset 0xa0000000 -range 0x1000")));
  generate(load_board("pynq-z2"));
  EXPECT_THAT(run(), AllOf(HasSubstr("bus memory_bus/M00_AXI zynq/S_AXI_HP0"),
                           HasSubstr("net zynq/FCLK_CLK0 net_0/CLK"), HasSubstr("-offset 0x40000000")));
}

TEST_F(VivadoScript, TheSecondMasterTakesHp3) {
  generate(load_board("kv260"), true, 2);
  EXPECT_THAT(run(), AllOf(HasSubstr("bus net_0/maxi zynq/S_AXI_HP0_FPD"),
                           HasSubstr("bus net_0/maxi1 zynq/S_AXI_HP3_FPD"),
                           HasSubstr("net clocks/slow zynq/saxihp3_fpd_aclk"), HasSubstr("timing is met")));
  EXPECT_THAT(files.at("driver/linux/overlay.dtso"), HasSubstr("<5 0>, <10 0>, <11 0>, <14"));
}

TEST_F(VivadoScript, BothClocksComeFromOneMmcmThatHoldsTheReset) {
  for (const char* board : {"ultra96", "kv260", "zcu104"}) {
    generate(load_board(board), true);
    EXPECT_THAT(
        run(),
        AllOf(HasSubstr("net zynq/pl_clk0 clocks/source"), HasSubstr("net clocks/fast net_0/CLK2X"),
              HasSubstr("net clocks/slow net_0/CLK\n"), HasSubstr("net clocks/slow zynq/saxihp0_fpd_aclk"),
              HasSubstr("net clocks/locked reset_sync/dcm_locked"), HasSubstr("set clocks DIVIDER 2"),
              HasSubstr("FREQ_HZ 500000000"), HasSubstr("file double_clock.xdc"),
              HasSubstr("strategy Performance_"), HasSubstr("timing is met at 250.000 MHz")));
  }
  generate(with_clock(load_board("ultra96"), 200), true);  // That gives 187.5 MHz, and an oscillator at 1125.
  EXPECT_THAT(run(), AllOf(HasSubstr("set clocks SOURCE_PS 5333"), HasSubstr("set clocks DIVIDER 3")));
}

TEST_F(VivadoScript, FailedTimingPrintsThePathsAndTheCommandForAClockThatFits) {
  generate(load_board("ultra96"), true);
  const std::string command = "nngen-cpp build '" + design.string() + "' --clock ";
  const auto failing = [&](const char* paths) {
    return run(fmt::format("set run(STATS.WNS) -0.5; set failing_paths {{{}}}", paths));
  };
  EXPECT_THAT(failing("{SLACK -0.5 REQUIREMENT 4}"),
              AllOf(HasSubstr("the worst max paths"), HasSubstr(command + "214.29\n")));
  EXPECT_THAT(failing("{SLACK -0.5 REQUIREMENT 4} {SLACK -0.4 REQUIREMENT 2}"),
              HasSubstr(command + "187.5\n"));
  generate(with_clock(load_board("ultra96"), 214.29));
  EXPECT_THAT(run(), HasSubstr("timing is met at 214.286 MHz"));
  EXPECT_THAT(run("set run(STATS.WHS) -0.1"),
              AllOf(HasSubstr("the worst min paths"), ::testing::Not(HasSubstr("--clock"))));
}

TEST_F(VivadoScript, TheKv260sPresetIncludesItsCarrierCard) {
  generate(load_board("kv260"));
  EXPECT_THAT(run(), HasSubstr("preset xilinx.com:kv260_som:part0:1.4 with {som240_1_connector "
                               "xilinx.com:kv260_carrier:som240_1_connector:1.3}"));
  generate(load_board("zcu104"));
  EXPECT_THAT(run(), HasSubstr("zcu104:part0:1.1 with {}"));
}

TEST_F(VivadoScript, TheStandInsCatchWrongWiring) {
  for (const auto& [from, to, error] : std::vector<std::array<std::string, 3>>{
           {"accelerator/irq", "accelerator/interrupt", "no in or out called net_0/interrupt"},
           {" zynq/saxihp0_fpd_aclk", "", "saxihp0_fpd_aclk is left open"},
           {"M_AXI_GP1 0", "M_AXI_GP1 1", "is left open"}}) {
    generate(load_board("kv260"));
    boost::replace_all(files["vivado/build.tcl"], from, to);
    EXPECT_THAT(run(), HasSubstr(error));
  }
}

TEST_F(VivadoScript, TheClockIsNeverFasterThanAsked) {
  for (const std::string setup : {"set fixed_dividers 0", "set fixed_dividers 1"}) {
    for (const char* board : {"ultra96", "pynq-z2"}) {
      generate(with_clock(load_board(board), 290));
      EXPECT_THAT(run(setup), HasSubstr("the clock is 250.000 MHz; 290 MHz were asked for"));
      EXPECT_THAT(read_file(design / "vivado/net.dtso"), HasSubstr("assigned-clock-rates = <250000000>;"));
    }
    EXPECT_THAT(run(setup + "; set pll_mhz 1499.985"), HasSubstr("the clock is 249.99"));
    generate(with_clock(load_board("ultra96"), 22.5));  // 67 is no product of two dividers.
    EXPECT_THAT(run(setup), HasSubstr("the clock is 22.059 MHz"));
  }
  EXPECT_THAT(run("set clock_error 1.1"), HasSubstr("above the 22.5 MHz"));
  EXPECT_FALSE(has_result("bit"));
}

TEST_F(VivadoScript, AFailedBuildLeavesNoBitstream) {
  generate(load_board("ultra96"));
  for (const auto& [setup, error] : std::map<std::string, std::string>{
           {"set run(STATS.WNS) -0.004", "TIMING FAILED at 250.000 MHz: the setup slack is '-0.004'"},
           {"set run(STATS.WHS) -0.1", "the hold slack"},
           {"set run(STATS.TPWS) -0.1", "the pulse width slack"},
           {"set run(STATS.WNS) {}", "the setup slack is ''"},
           {"set run(PROGRESS) 40%", "implementation failed"},
           {"set boards {}", "no board that matches *:ultra96v2:part0:*"}}) {
    write_file(design / "vivado/net.bit", "from an earlier build");
    write_file(design / "vivado/pynq/net.bit", "from an earlier build");
    EXPECT_THAT(run(setup), AllOf(HasSubstr("tclsh failed"), HasSubstr(error)));
    EXPECT_FALSE(has_result("bit") || exists(design / "vivado/pynq/net.bit")) << setup;
  }
}

TEST_F(VivadoScript, ABoardWithoutAZynqIsToldWhatToDo) {
  Board board = load_board("ultra96");
  board.processing_system = ProcessingSystem::none;
  generate(board);
  EXPECT_THAT(run(), AllOf(HasSubstr("tclsh failed"), HasSubstr("no 'vivado' section"), HasSubstr("[c]/ip")));
}

TEST_F(VivadoScript, TheOverlayAppliesToADeviceTree) {
  const auto run_tool = [&](const char* tool, const std::vector<std::string>& arguments) {
    return run_program({tool, "device-tree-compiler"}, arguments, folder.path());
  };
  for (const auto& [board, labels, node, interrupt] : std::vector<std::array<std::string, 4>>{
           {"kv260", "gic: irq {}; zynqmp_clk: clocks {}; zynqmp_reset: resets {};", "a0000000", "0 89 4\n"},
           {"pynq-z2", "intc: irq {}; clkc: clocks {};", "40000000", "0 29 4\n"}}) {
    generate(load_board(board));
    write_file(folder.path() / "net.dtso", files.at("driver/linux/overlay.dtso"));
    write_file(folder.path() / "base.dts",
               "/dts-v1/; / { fpga_full: fpga {}; amba: axi {}; " + labels + "};");
    EXPECT_EQ(run_tool("dtc", {"-@", "-O", "dtb", "-o", "net.dtbo", "net.dtso"}), "");
    run_tool("dtc", {"-@", "-o", "base.dtb", "base.dts"});
    run_tool("fdtoverlay", {"-i", "base.dtb", "-o", "whole.dtb", "net.dtbo"});
    EXPECT_EQ(run_tool("fdtget", {"whole.dtb", "/axi/nngen-interrupt", "interrupts"}), interrupt);
    EXPECT_EQ(run_tool("fdtget", {"-p", "whole.dtb", "/axi/nngen@" + node}).find("interrupt"),
              std::string::npos)
        << "the registers must bind even where another node holds the interrupt";
    EXPECT_EQ(run_tool("fdtget", {"whole.dtb", "/axi/nngen-buffer", "size"}), "3145728\n");
  }
  EXPECT_EQ(run_tool("fdtget", {"whole.dtb", "/axi/nngen-ports@f8008000", "compatible"}),
            "xlnx,zynq-afi-fpga xlnx,afi-fpga\n");
}

}  // namespace
}  // namespace nngen
