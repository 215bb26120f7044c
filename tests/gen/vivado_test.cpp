#include "gen/vivado.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>

#include "base/error.h"
#include "gen/ipxact.h"
#include "io/files.h"
#include "tools/process.h"

namespace nngen {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// The IP as the stand-in's catalogue takes it, from component.xml alone.
std::string catalogue_entry(const std::string& xml) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node root = document.first_child();
  std::string pins;
  const auto add = [&](const std::string& name, const char* kind) { pins += name + " " + kind + " "; };
  const auto name_of = [](pugi::xml_node node) { return std::string(node.child_value("spirit:name")); };
  for (const auto& match : root.select_nodes(".//spirit:busInterface")) {
    const pugi::xml_node bus = match.node();
    if (bus.child("spirit:busType").attribute("spirit:name").value() == std::string("aximm")) {
      add(name_of(bus), bus.child("spirit:master") ? "master" : "slave");
    } else {
      const std::string port = name_of(bus.select_node(".//spirit:physicalPort").node());
      const std::string direction = ".//spirit:port[spirit:name='" + port + "']//spirit:direction";
      add(port, root.select_node(direction.c_str()).node().child_value());
    }
  }
  add(name_of(root.select_node(".//spirit:addressSpace").node()), "space");
  const pugi::xml_node block = root.select_node(".//spirit:addressBlock").node();
  add(name_of(block.parent()) + "/" + name_of(block), "segment");
  return fmt::format("set catalogue({}:{}:{}:{}) {{always {{{}}}}}\n", root.child_value("spirit:vendor"),
                     root.child_value("spirit:library"), name_of(root), root.child_value("spirit:version"),
                     pins);
}

class VivadoScript : public ::testing::Test {
 protected:
  void generate(const Board& board) {
    Design design{.board = board,
                  .hardware = {.name = "net", .axi_width = board.axi_width, .default_addresses = {0, 64}}};
    design.program.map_bytes = 3'000'000;
    files = vivado_files(design);
    files["ip/component.xml"] = ip_package(design.hardware).at("component.xml");
  }

  // What the script printed, or its error.
  std::string run(const std::string& setup = "") {
    for (const auto& [path, text] : files) write_file(design / path, text);
    write_file(folder.path() / "setup.tcl", catalogue_entry(files.at("ip/component.xml")) + setup);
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
    EXPECT_THAT(run(setup), AllOf(HasSubstr("tclsh failed"), HasSubstr(error)));
    EXPECT_FALSE(has_result("bit")) << setup;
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
    EXPECT_EQ(run_tool("fdtget", {"whole.dtb", "/axi/nngen@" + node, "interrupts"}), interrupt);
    EXPECT_EQ(run_tool("fdtget", {"whole.dtb", "/axi/nngen-buffer", "size"}), "3145728\n");
  }
}

}  // namespace
}  // namespace nngen
