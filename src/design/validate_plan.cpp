#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "design/validate.h"
#include "graph/shape_rules.h"

namespace nngen {
namespace {

bool lies_in_map(const Region& region, const CompiledDesign& design) {
  return region.address_register >= 0 &&
         region.address_register < std::ssize(design.hardware.default_addresses) && region.offset >= 0 &&
         region.offset <= design.program.map_bytes && region.bytes >= 0 &&
         region.bytes <= design.program.map_bytes - region.offset;
}

bool lies_in_region(const IntegerValue& value, const PortLayout& layout) {
  if (layout.byte_strides.size() != value.shape.size()) return false;
  int64_t end = value.bits / 8;
  for (size_t axis = 0; axis < value.shape.size() && end <= layout.region.bytes; ++axis) {
    if (layout.byte_strides[axis] < 0 || layout.byte_strides[axis] > UINT32_MAX) return false;
    end += (value.shape[axis] - 1) * layout.byte_strides[axis];
  }
  return end <= layout.region.bytes;
}

void check_layouts(const std::vector<IntegerPort>& ports, const std::vector<PortLayout>& layouts,
                   const CompiledDesign& design) {
  if (ports.size() != layouts.size()) refuse("its inputs and outputs are not the graph's");
  for (size_t i = 0; i < ports.size(); ++i) {
    if (!lies_in_map(layouts[i].region, design) ||
        !lies_in_region(design.graph.values[ports[i].value], layouts[i])) {
      refuse("'{}' lies outside the memory map of {}", ports[i].name, design_path::hardware);
    }
  }
}

bool is_stored_within(const StoredValue& stored, const CompiledDesign& design) {
  const bool on_chip = stored.address_register == StoredValue::in_banks;
  const int64_t bytes = on_chip ? design.hardware.activation_bytes() : design.program.map_bytes;
  return stored.value >= 0 && stored.value < std::ssize(design.graph.values) && stored.offset >= 0 &&
         lies_in_region(design.graph.values[stored.value],
                        {{.bytes = bytes - stored.offset}, stored.byte_strides});
}

bool describes(const ImageFormat& format, const Shape& shape) {
  const Shape sizes = format.channels_last ? Shape{format.height, format.width, format.channels}
                                           : Shape{format.channels, format.height, format.width};
  return (shape.size() == 3 || shape.size() == 4) && Shape(shape.end() - 3, shape.end()) == sizes &&
         (format.channels == 1 || format.channels == 3) && std::ssize(format.mean) == format.channels &&
         std::ssize(format.deviation) == format.channels;
}

void check_host_parts(const HostPlan& host, const IntegerGraph& graph) {
  if (host.empty() != host.inputs.empty() || host.empty() != host.outputs.empty())
    refuse("its host parts and the model's ports do not belong together");
  if (host.empty()) return;
  std::set<std::string> made;
  const auto require = [&](const std::string& name) {
    if (!made.contains(name)) refuse("nothing makes the tensor '{}' in time", name);
  };
  for (const IntegerPort& output : graph.outputs) made.insert(output.name);
  for (const HostTensor& input : host.inputs) {
    if (!input.element_type() || !input.has_fixed_shape())
      refuse("the input '{}' has no type or shape", input.name);
    check_tensor_shape(input.shape.value());
    made.insert(input.name);
  }
  for (const HostPart& part : host.parts) {
    if (part.nodes.empty() || (part.function && !nlohmann::json::accept(part.function->attributes)))
      refuse("the host part '{}' is incomplete", part.name);
    for (const HostTensor& input : part.inputs) require(input.name);
    for (const HostTensor& output : part.outputs) made.insert(output.name);
  }
  for (const IntegerPort& input : graph.inputs) require(input.name);
  for (const HostTensor& output : host.outputs) {
    require(output.name);
    if (!output.element_type()) refuse("the output '{}' has no type", output.name);
  }
}

}  // namespace

void validate_plan(const CompiledDesign& design) {
  const DramTiming& dram = design.board.dram;
  if (!(design.board.clock_mhz > 0 && dram.bytes_per_cycle > 0 && dram.two_port_bytes_per_cycle >= 0 &&
        dram.line_bytes > 0 && dram.read_latency > 0 && dram.write_latency > 0 &&
        dram.bursts_in_flight > 0)) {
    refuse("a constant of the board is not above 0");
  }
  const Program& program = design.program;
  if (program.map_bytes > UINT32_MAX || !lies_in_map(program.temporaries, design) ||
      !lies_in_map(program.parameters, design)) {
    refuse("a region lies outside the memory map of {}", design_path::hardware);
  }
  const IntegerGraph& graph = design.graph;
  check_layouts(graph.inputs, program.inputs, design);
  check_layouts(graph.outputs, program.outputs, design);
  for (const KernelPlan& layer : program.layers) {
    if (layer.result && !is_stored_within(*layer.result, design))
      refuse("the result of '{}' lies outside its memory", layer.name);
  }
  check_host_parts(design.host, graph);
  const Graph model = design.model();
  if (design.images.size() != model.inputs.size()) refuse("its image formats are not one for each input");
  for (size_t i = 0; i < model.inputs.size(); ++i) {
    const auto& format = design.images[i];
    if (format && !describes(*format, model.shape(model.inputs[i].value))) {
      refuse("the image format of '{}' does not suit its shape", model.inputs[i].name);
    }
  }
}

}  // namespace nngen
