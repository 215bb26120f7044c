#include "gen/manifest.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "axi/registers.h"
#include "design/frames.h"
#include "design/model_files.h"
#include "gen/json_text.h"
#include "host/plan_json.h"
#include "io/hash.h"

namespace nngen {
namespace {

OrderedJson region_entry(const Region& region) {
  return {{"register", address_register_offset(region.address_register)},
          {"offset", region.offset},
          {"bytes", region.bytes}};
}

OrderedJson port_entry(const IntegerGraph& graph, const IntegerPort& port, const PortLayout& layout) {
  const IntegerValue& value = graph.values[port.value];
  OrderedJson entry = {{"name", port.name}};
  entry.update(region_entry(layout.region));
  entry["type"] = fmt::format("int{}", value.bits);
  entry["model_type"] = element_type_name(port.type);
  entry["shape"] = value.shape;
  entry["strides"] = layout.byte_strides;
  for (const Part& part : port.parts) {
    entry["parts"].push_back({{"start", part.start},
                              {"shape", part.shape},
                              {"scale", part.quantization.scale},
                              {"zero_point", part.quantization.zero_point}});
  }
  if (port.holds_codes()) {
    const Grid grid = port.grid.value_or(Grid{});
    entry["model_quantization"] = {{"scale", grid.scale},
                                   {"zero_point", grid.zero_point + code_offset(port.type)}};
  }
  if (port.is_mask) entry["mask"] = true;
  if (port.head) {
    entry.update({{"anchors", port.head->anchors},
                  {"scale_xy", port.head->scale_xy},
                  {"decoding", head_kind_name(port.head->kind)}});
  }
  return entry;
}

OrderedJson image_entry(const std::optional<ImageFormat>& format) {
  if (!format) return nullptr;
  return {{"layout", format->channels_last ? "nhwc" : "nchw"},
          {"mean", format->mean},
          {"std", format->deviation},
          {"bgr", format->bgr},
          {"letterbox", format->letterbox}};
}

void add_ports(OrderedJson& manifest, const CompiledDesign& design) {
  const IntegerGraph& graph = design.graph;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    manifest["inputs"].push_back(port_entry(graph, graph.inputs[i], design.program.inputs[i]));
    manifest["inputs"][i]["image"] = image_entry(image_format_of(design, graph.inputs[i].name));
  }
  const Graph model = design.model();
  const std::vector<std::string> file_names = output_file_names(model);
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    manifest["outputs"].push_back(port_entry(graph, graph.outputs[i], design.program.outputs[i]));
    const auto own = std::ranges::find(model.outputs, graph.outputs[i].name, &Port::name);
    if (own != model.outputs.end()) manifest["outputs"][i]["file"] = file_names[own - model.outputs.begin()];
  }
}

OrderedJson host_plan_entry(const CompiledDesign& design) {
  const HostPlan& host = design.host;
  OrderedJson entry{{"inputs", host_entry(host.inputs)}, {"outputs", host_entry(host.outputs)}};
  for (size_t i = 0; i < host.inputs.size(); ++i) entry["inputs"][i]["image"] = image_entry(design.images[i]);
  const std::vector<std::string> file_names = output_file_names(design.model());
  for (size_t i = 0; i < host.outputs.size(); ++i) entry["outputs"][i]["file"] = file_names[i];
  for (const HostPart& part : host.parts) entry["parts"].push_back(host_entry(part));
  return entry;
}

}  // namespace

std::string manifest_json(const CompiledDesign& design, const DesignFiles& files) {
  const Program& program = design.program;
  OrderedJson manifest = {
      {"format", design_format},
      {"generator", "nngen-cpp " NNGEN_VERSION},
      {"name", design.hardware.name},
      {"hardware_id", fmt::format("{:016x}", hardware_id(design.hardware))},
      {"board",
       {{"name", design.board.name}, {"part", design.board.part}, {"clock_mhz", design.board.clock_mhz}}}};
  for (const ControlRegister& control : control_registers()) {
    manifest["registers"][boost::to_lower_copy(std::string(control.name))] = control.offset;
  }
  manifest["map_bytes"] = program.map_bytes;
  manifest["regions"] = {{"temporaries", region_entry(program.temporaries)},
                         {"parameters", region_entry(program.parameters)}};
  manifest["regions"]["parameters"].update(
      {{"file", design_path::parameters}, {"file_bytes", program.parameter_image.size()}});
  add_ports(manifest, design);
  if (!design.host.empty()) manifest["host"] = host_plan_entry(design);
  if (!design.decoder.empty()) manifest["decoder"] = OrderedJson::parse(design.decoder);
  manifest["files"] = OrderedJson::array({design_path::manifest});
  for (const auto& [path, bytes] : files) {
    manifest["files"].push_back(path);
    // `sim` and `synth` add to the reports.
    if (path != design_path::report && path != design_path::report_page)
      manifest["sha256"][path] = sha256_hex(bytes);
  }
  return json_text(manifest);
}

}  // namespace nngen
