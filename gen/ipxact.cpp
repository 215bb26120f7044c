#include "gen/ipxact.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "axi/ports.h"
#include "axi/registers.h"
#include "gen/verilog.h"
#include "io/embedded.h"

namespace nngen {
namespace {

// An XML element, whose children and attributes share its namespace prefix.
class Element {
 public:
  Element(pugi::xml_node node, std::string prefix) : node_(node), prefix_(std::move(prefix)) {}

  Element in_namespace(const std::string& prefix) const { return {node_, prefix}; }
  Element add(const std::string& tag, const std::string& text = {}) {
    pugi::xml_node child = node_.append_child((prefix_ + ":" + tag).c_str());
    if (!text.empty()) child.text().set(text.c_str());
    return {child, prefix_};
  }
  Element add_named(const std::string& tag, const std::string& name) {
    Element child = add(tag);
    child.add("name", name);
    return child;
  }
  Element add_number(const std::string& tag, int64_t value) {
    return add(tag, std::to_string(value)).set("format", "long");
  }
  Element set(const std::string& attribute, const std::string& value) {
    node_.append_attribute((prefix_ + ":" + attribute).c_str()).set_value(value.c_str());
    return *this;
  }

 private:
  pugi::xml_node node_;
  std::string prefix_;
};

struct BusInterface {
  std::string name, library, type;
  bool is_master = false;
  std::vector<std::pair<std::string, std::string>> ports;  // Logical and physical name.
  std::vector<std::pair<std::string, std::string>> parameters;
};

struct ComponentView {
  std::string name, environment;
  bool is_verilog = false;
  std::string file_set() const { return name + "_view_fileset"; }
};

std::vector<ComponentView> component_views() {
  return {{"xilinx_verilogsynthesis", "verilogSource:vivado.xilinx.com:synthesis", true},
          {"xilinx_verilogbehavioralsimulation", "verilogSource:vivado.xilinx.com:simulation", true},
          {"xilinx_xpgui", ":vivado.xilinx.com:xgui.ui", false}};
}

std::vector<BusInterface> bus_interfaces(const Hardware& hardware) {
  std::vector<BusInterface> buses;
  for (const std::string& name : master_names(hardware)) {
    buses.push_back({name, "interface", "aximm", true});
    buses.back().parameters = {{"PROTOCOL", "AXI4"},
                               {"MAX_BURST_LENGTH", std::to_string(max_burst_beats)},
                               {"NUM_READ_OUTSTANDING", std::to_string(max_outstanding_bursts)},
                               {"NUM_WRITE_OUTSTANDING", std::to_string(max_outstanding_bursts)},
                               {"SUPPORTS_NARROW_BURST", "0"}};
  }
  buses.push_back({"saxi", "interface", "aximm", false, {}, {{"PROTOCOL", "AXI4LITE"}}});
  for (const TopPort& port : top_ports(hardware)) {
    if (port.bus.empty()) continue;
    std::ranges::find(buses, port.bus, &BusInterface::name)
        ->ports.emplace_back(boost::to_upper_copy(port.signal), port.name);
  }
  const std::string clocked = fmt::format("{}:saxi", fmt::join(master_names(hardware), ":"));
  buses.insert(
      buses.end(),
      {{"CLK",
        "signal",
        "clock",
        false,
        {{"CLK", "CLK"}},
        {{"ASSOCIATED_BUSIF", clocked}, {"ASSOCIATED_RESET", "RESETN"}}},
       {"RESETN", "signal", "reset", false, {{"RST", "RESETN"}}, {{"POLARITY", "ACTIVE_LOW"}}},
       {"irq", "signal", "interrupt", true, {{"INTERRUPT", "irq"}}, {{"SENSITIVITY", "LEVEL_HIGH"}}}});
  if (hardware.double_clock) buses.push_back({"CLK2X", "signal", "clock", false, {{"CLK", "CLK2X"}}});
  return buses;
}

void add_bus_interface(Element parent, const BusInterface& bus) {
  Element element = parent.add_named("busInterface", bus.name);
  const auto add_type = [&](const char* tag, const std::string& name) {
    element.add(tag)
        .set("vendor", "xilinx.com")
        .set("library", bus.library)
        .set("name", name)
        .set("version", "1.0");
  };
  add_type("busType", bus.type);
  add_type("abstractionType", bus.type + "_rtl");
  Element mode = element.add(bus.is_master ? "master" : "slave");
  const char* reference = bus.is_master ? "addressSpaceRef" : "memoryMapRef";
  if (bus.type == "aximm") mode.add(reference).set(reference, bus.name);
  Element maps = element.add("portMaps");
  for (const auto& [logical, physical] : bus.ports) {
    Element map = maps.add("portMap");
    map.add_named("logicalPort", logical);
    map.add_named("physicalPort", physical);
  }
  if (bus.parameters.empty()) return;
  Element parameters = element.add("parameters");
  for (const auto& [name, value] : bus.parameters) {
    Element parameter = parameters.add_named("parameter", name);
    parameter.add("value", value).set("id", fmt::format("BUSIFPARAM_VALUE.{}.{}", bus.name, name));
  }
}

Element add_register(Element block, const ControlRegister& control) {
  constexpr std::array access_names = {"read-only", "write-only", "read-write"};
  Element element = block.add_named("register", std::string(control.name));
  element.add("description", std::string(control.description));
  element.add("addressOffset", fmt::format("{:#x}", control.offset));
  element.add_number("size", control_data_bits);
  element.add("access", access_names.at(static_cast<size_t>(control.access)));
  return element;
}

void add_address_maps(Element component, const Hardware& hardware) {
  Element spaces = component.add("addressSpaces");
  for (const std::string& master : master_names(hardware)) {
    Element space = spaces.add_named("addressSpace", master);
    space.add_number("range", int64_t{1} << master_address_bits);
    space.add_number("width", hardware.axi_width);
  }

  Element block =
      component.add("memoryMaps").add_named("memoryMap", "saxi").add_named("addressBlock", "registers");
  block.add_number("baseAddress", 0);
  block.add_number("range", NNGEN_REGISTER_SPACE_BYTES);
  block.add_number("width", control_data_bits);
  block.add("usage", "register");
  for (const ControlRegister& control : control_registers()) {
    if (control.offset != NNGEN_REG_ADDRESSES) add_register(block, control);
  }
  for (int i = 0; i < std::ssize(hardware.default_addresses); ++i) {
    const std::string name = fmt::format("ADDRESS_{}", i);
    Element address = add_register(block, {name, address_register_offset(i), RegisterAccess::read_write,
                                           "The address of a region; manifest.json says which"});
    address.add("reset").add_number("value", hardware.default_addresses[i]);
  }
}

void add_wire(Element ports, const TopPort& port) {
  Element wire = ports.add_named("port", port.name).add("wire");
  wire.add("direction", port.direction == PortDirection::input ? "in" : "out");
  if (port.bits > 1) {
    Element vector = wire.add("vector");
    vector.add_number("left", port.bits - 1);
    vector.add_number("right", 0);
  }
  Element type = wire.add("wireTypeDefs").add("wireTypeDef");
  type.add("typeName", "wire");
  for (const ComponentView& view : component_views()) {
    if (view.is_verilog) type.add("viewNameRef", view.name);
  }
}

void add_model(Element model, const Hardware& hardware) {
  Element views = model.add("views");
  for (const ComponentView& view : component_views()) {
    Element element = views.add_named("view", view.name);
    element.add("envIdentifier", view.environment);
    if (view.is_verilog) {
      element.add("language", "verilog");
      element.add("modelName", hardware.name);
    }
    element.add("fileSetRef").add("localName", view.file_set());
  }
  Element ports = model.add("ports");
  for (const TopPort& port : top_ports(hardware)) add_wire(ports, port);
}

void add_file_sets(Element sets, const std::map<std::string, std::string>& files) {
  for (const ComponentView& view : component_views()) {
    Element set = sets.add_named("fileSet", view.file_set());
    for (const auto& entry : files) {
      if (entry.first.starts_with("hdl/") != view.is_verilog) continue;
      Element file = set.add_named("file", entry.first);
      file.add("fileType", view.is_verilog ? "verilogSource" : "tclSource");
      if (!view.is_verilog) file.add("userFileType", "XGUI_VERSION_2");
    }
  }
}

void add_xilinx_extensions(Element extensions, const Hardware& hardware) {
  Element core = extensions.add("coreExtensions");
  Element families = core.add("supportedFamilies");
  if (hardware.dsp_kind != DspKind::dsp48e2) families.add("family", "zynq").set("lifeCycle", "Production");
  families.add("family", "zynquplus").set("lifeCycle", "Production");
  core.add("taxonomies").add("taxonomy", "/UserIP");
  core.add("displayName", hardware.name);
  core.add("coreRevision", "1");
  core.add("coreCreationDateTime", "2000-01-01T00:00:00Z");  // Fixed, so that builds are reproducible.
  extensions.add("packagingInfo").add("xilinxVersion", "2018.3");
}

std::string component_xml(const Hardware& hardware, const std::map<std::string, std::string>& files) {
  pugi::xml_document document;
  Element component = Element(document, "spirit").add("component");
  component.in_namespace("xmlns")
      .set("spirit", "http://www.spiritconsortium.org/XMLSchema/SPIRIT/1685-2009")
      .set("xilinx", "http://www.xilinx.com");
  component.add("vendor", "nngen-cpp");
  component.add("library", "user");
  component.add("name", hardware.name);
  component.add("version", "1.0");
  const Element interfaces = component.add("busInterfaces");
  for (const BusInterface& bus : bus_interfaces(hardware)) add_bus_interface(interfaces, bus);
  add_address_maps(component, hardware);
  add_model(component.add("model"), hardware);
  add_file_sets(component.add("fileSets"), files);
  component.add("description", "A neural-network accelerator, generated by nngen-cpp");
  Element name = component.add("parameters").add_named("parameter", "Component_Name");
  name.add("value", hardware.name + "_v1_0")
      .set("resolve", "user")
      .set("id", "PARAM_VALUE.Component_Name")
      .set("order", "1");
  add_xilinx_extensions(component.add("vendorExtensions").in_namespace("xilinx"), hardware);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

std::map<std::string, std::string> ip_package(const Hardware& hardware) {
  std::map<std::string, std::string> files;
  for (auto& [name, text] : verilog_files(hardware)) files["hdl/" + name] = std::move(text);
  files["xgui/" + hardware.name + "_v1_0.tcl"] = embedded_files().at("templates/xgui.tcl");
  files.emplace("component.xml", component_xml(hardware, files));
  return files;
}

}  // namespace nngen
