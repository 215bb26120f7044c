#include "gen/ipxact.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "axi/ports.h"
#include "io/files.h"
#include "tests/support/cosimulation.h"
#include "tools/process.h"

namespace nngen {
namespace {

class IpPackage : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(component.load_string(files.at("component.xml").c_str())); }

  std::set<std::string> texts(const std::string& path) const {
    std::set<std::string> found;
    for (const auto& match : component.select_nodes(path.c_str())) found.insert(match.node().text().get());
    return found;
  }
  std::string field(const std::string& element, const std::string& name, const std::string& path) const {
    const std::string query = "//spirit:" + element + "[spirit:name='" + name + "']//spirit:" + path;
    return component.select_node(query.c_str()).node().text().get();
  }

  std::map<std::string, std::string> files =
      ip_package({.name = "net", .axi_width = 64, .default_addresses = {192, 0, 64, 128}});
  pugi::xml_document component;
};

TEST_F(IpPackage, DeclaresAndMapsEveryPortOfTheTop) {
  std::set<std::string> names;
  for (const TopPort& port : top_ports({.axi_width = 64})) names.insert(port.name);
  EXPECT_EQ(texts("//spirit:port/spirit:name"), names);
  EXPECT_EQ(texts("//spirit:physicalPort/spirit:name"), names);
  EXPECT_EQ(field("port", "maxi_wdata", "left"), "63");
  EXPECT_EQ(field("port", "irq", "direction"), "out");
}

TEST_F(IpPackage, PortsHaveTheDirectionsAndWidthsOfTheVerilog) {
  std::istringstream top(files.at("hdl/net.v"));
  size_t ports = 0;
  for (std::string direction, word; top >> direction;) {
    if (direction != "input" && direction != "output") continue;
    top >> word >> word;
    const std::string left = word.starts_with('[') ? word.substr(1, word.find(':') - 1) : "";
    if (!left.empty()) top >> word;
    const std::string name = word.substr(0, word.find(','));
    EXPECT_EQ(field("port", name, "direction") + "put", direction) << name;
    EXPECT_EQ(field("port", name, "left"), left) << name;
    ++ports;
  }
  EXPECT_EQ(ports, texts("//spirit:port/spirit:name").size());
}

TEST(TwoIpPackages, ElaborateInOneDesign) {
  const TemporaryFolder folder;
  std::vector<std::string> arguments = {"-g2005", "-t", "null"};
  for (const auto& [name, axi_width] : {std::pair{"first", 32}, {"second", 128}}) {
    Hardware hardware = testing::cramped_hardware(4, 4, axi_width, DspKind::inferred);
    hardware.name = name;
    arguments.insert(arguments.end(), {"-s", name});
    for (const auto& [path, text] : ip_package(hardware)) {
      if (path == "component.xml") {
        EXPECT_THAT(text, ::testing::HasSubstr("<spirit:name>" + hardware.name + "</spirit:name>"));
        continue;
      }
      EXPECT_FALSE(exists(folder.path() / path)) << path;
      write_file(folder.path() / path, text);
      if (path.starts_with("hdl/")) arguments.push_back(path);
    }
  }
  EXPECT_NO_THROW(run_program({"iverilog", "iverilog"}, arguments, folder.path()));
}

TEST_F(IpPackage, ListsEveryFile) {
  std::set<std::string> paths;
  for (const auto& file : files) paths.insert(file.first);
  paths.erase("component.xml");
  EXPECT_EQ(texts("//spirit:file/spirit:name"), paths);
  EXPECT_THAT(paths, ::testing::IsSupersetOf({"hdl/net.v", "xgui/net_v1_0.tcl"}));
}

TEST_F(IpPackage, GivesRegistersAndBurstLimits) {
  EXPECT_EQ(field("register", "BUSY", "addressOffset"), "0x14");
  EXPECT_EQ(field("register", "ADDRESS_3", "addressOffset"), "0x90");
  EXPECT_EQ(field("register", "ADDRESS_0", "value"), "192");
  EXPECT_EQ(field("parameter", "MAX_BURST_LENGTH", "value"), "16");
  EXPECT_EQ(field("parameter", "NUM_READ_OUTSTANDING", "value"), "8");
  EXPECT_EQ(field("parameter", "NUM_WRITE_OUTSTANDING", "value"), "8");
  EXPECT_EQ(field("parameter", "SUPPORTS_NARROW_BURST", "value"), "0");
}

}  // namespace
}  // namespace nngen
