#include "gen/ipxact.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>
#include <set>

#include "axi/ports.h"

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
  for (const TopPort& port : top_ports(64)) names.insert(port.name);
  EXPECT_EQ(texts("//spirit:port/spirit:name"), names);
  EXPECT_EQ(texts("//spirit:physicalPort/spirit:name"), names);
  EXPECT_EQ(field("port", "maxi_wdata", "left"), "63");
  EXPECT_EQ(field("port", "irq", "direction"), "out");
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
}

}  // namespace
}  // namespace nngen
