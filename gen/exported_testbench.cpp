#include "gen/exported_testbench.h"

#include <fmt/format.h>

#include "axi/ports.h"
#include "axi/registers.h"
#include "design/port_codes.h"
#include "io/template.h"

namespace nngen {
namespace {

// The default memory map starts with the outputs, then the inputs, then the parameters.
struct PortArea {
  const std::vector<IntegerPort>& ports;
  const std::vector<PortLayout>& layouts;
  int64_t begin, end;

  std::vector<uint8_t> image(const IntegerGraph& graph, const CodeFrame& frame) const {
    std::vector<uint8_t> bytes(end - begin);
    for (size_t i = 0; i < ports.size(); ++i) {
      const Region& region = layouts[i].region;
      pack_codes(frame[i], graph.values[ports[i].value].bits, layouts[i].byte_strides,
                 std::span(bytes).subspan(region.offset - begin, region.bytes));
    }
    return bytes;
  }
};

std::string hex_lines(const std::vector<uint8_t>& bytes) {
  return fmt::format("{:02x}\n", fmt::join(bytes, "\n"));
}

std::string marked_hex_lines(const IntegerGraph& graph, const PortArea& area, const CodeFrame& frame) {
  CodeFrame ones = frame;
  for (CodeTensor& tensor : ones) std::ranges::fill(tensor.data, -1);
  const std::vector<uint8_t> codes = area.image(graph, frame), marks = area.image(graph, ones);
  std::string text;
  for (size_t i = 0; i < codes.size(); ++i) text += fmt::format("{}{:02x}\n", marks[i] & 1, codes[i]);
  return text;
}

void set_ports(TemplateData& data, const Hardware& hardware) {
  const std::vector<TopPort> ports = top_ports(hardware);
  TemplateList connections, nets;
  for (const TopPort& port : ports) {
    connections.emplace_back(
        TemplateObject{{"port", port.name}, {"comma", &port == &ports.back() ? "" : ","}});
    const bool is_input = port.direction == PortDirection::input, from_host = is_input && port.bus == "saxi";
    if (is_input && port.bus.empty()) continue;
    nets.emplace_back(TemplateObject{{"kind", from_host ? "reg" : "wire"},
                                     {"range", port.bits > 1 ? fmt::format("[{}:0] ", port.bits - 1) : ""},
                                     {"port", port.name},
                                     {"start", from_host ? " = 0" : ""}});
  }
  data.set("ports", connections);
  data.set("nets", nets);
}

void set_registers(TemplateData& data, const Program& program) {
  TemplateList registers, regions;
  for (const ControlRegister& row : control_registers()) {
    if (row.name == "MAP_BYTES") continue;
    registers.emplace_back(
        TemplateObject{{"register", std::string(row.name)}, {"offset", fmt::format("{:03X}", row.offset)}});
  }
  const auto add_region = [&](const Region& region) {
    regions.emplace_back(TemplateObject{{"step", std::to_string(4 * region.address_register)},
                                        {"offset", std::to_string(region.offset)}});
  };
  add_region(program.temporaries);
  for (const auto* ports : {&program.outputs, &program.inputs}) {
    for (const PortLayout& port : *ports) add_region(port.region);
  }
  add_region(program.parameters);
  data.set("registers", registers);
  data.set("regions", regions);
}

}  // namespace

DesignFiles exported_testbench(const CompiledDesign& design, const VerilogSources& sources,
                               const std::vector<CodeFrame>& inputs, const std::vector<CodeFrame>& expected) {
  const Program& program = design.program;
  const int64_t inputs_at = program.inputs.front().region.offset;
  const PortArea output_area{design.graph.outputs, program.outputs, 0, inputs_at};
  const PortArea input_area{design.graph.inputs, program.inputs, inputs_at, program.parameters.offset};

  DesignFiles files{{"parameters.hex", hex_lines(program.parameter_image)}};
  for (size_t frame = 0; frame < inputs.size(); ++frame) {
    files["inputs.hex"] += hex_lines(input_area.image(design.graph, inputs[frame]));
    files["expected.hex"] += marked_hex_lines(design.graph, output_area, expected[frame]);
  }

  TemplateData data;
  const auto set_number = [&](const char* key, int64_t value) { data.set(key, std::to_string(value)); };
  data.set("name", design.hardware.name);
  set_ports(data, design.hardware);
  data.set("double_clock", design.hardware.double_clock);
  data.set("two_masters", design.hardware.axi_ports == 2);
  set_registers(data, program);
  set_number("axi_bytes", design.hardware.axi_width / 8);
  set_number("reset_cycles", reset_cycles);
  set_number("frames", std::ssize(inputs));
  set_number("map_bytes", program.map_bytes);
  set_number("output_bytes", output_area.end);
  set_number("input_bytes", input_area.end - input_area.begin);
  set_number("parameters_at", program.parameters.offset);
  set_number("parameter_bytes", std::ssize(program.parameter_image));
  set_number("most_cycles", std::ssize(inputs) * (10 * program.estimated_cycles + 10'000));

  const auto add_source = [&](const std::string& path, const std::string& text) {
    files[path] = text;
    files["files.f"] += path + "\n";
  };
  for (const auto& [name, text] : sources) add_source("hdl/" + name, text);
  add_source("memory.v", render_template("templates/testbench/memory.v.mustache", data));
  add_source("testbench.v", render_template("templates/testbench/testbench.v.mustache", data));
  return files;
}

}  // namespace nngen
