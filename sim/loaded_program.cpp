#include "sim/loaded_program.h"

#include <algorithm>

#include "base/error.h"
#include "base/integers.h"
#include "design/port_codes.h"

namespace nngen {

LoadedProgram::LoadedProgram(Memory& memory, const IntegerGraph& graph, const Program& program, uint32_t seed)
    : graph_(graph), program_(program), random_(seed) {
  if (program.inputs.size() != graph.inputs.size() || program.outputs.size() != graph.outputs.size() ||
      std::ssize(program.parameter_image) > program.parameters.bytes) {
    refuse("the design's model, memory map and parameters do not belong together; build it again");
  }
  add_region(memory, NNGEN_TEMPORARIES, "temporaries", program.temporaries);
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    add_region(memory, NNGEN_OUTPUT, fmt::format("output '{}'", graph.outputs[i].name),
               program.outputs[i].region);
  }
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    add_region(memory, NNGEN_INPUT, fmt::format("input '{}'", graph.inputs[i].name),
               program.inputs[i].region);
  }
  add_region(memory, NNGEN_PARAMETERS, "parameters", program.parameters);
  std::ranges::copy(program.parameter_image, bytes_of(regions_.size() - 1).begin());
}

void LoadedProgram::add_region(Memory& memory, nngen_role role, std::string name, const Region& region) {
  const bool writable = role == NNGEN_TEMPORARIES || role == NNGEN_OUTPUT;
  const uint32_t address = memory.allocate(std::move(name), region.bytes, writable);
  const std::span<uint8_t> readable = memory.at(address, round_up(region.bytes, NNGEN_ADDRESS_ALIGNMENT));
  std::ranges::generate(readable.subspan(region.bytes), std::ref(random_));
  regions_.push_back({role, static_cast<uint32_t>(region.address_register),
                      static_cast<uint32_t>(region.bytes), address, readable.data()});
}

std::span<uint8_t> LoadedProgram::bytes_of(size_t region) const {
  return {static_cast<uint8_t*>(regions_[region].data), regions_[region].bytes};
}

void LoadedProgram::set_inputs(const CodeFrame& frame) {
  ensure(frame.size() == graph_.inputs.size(), "a frame has one tensor for each input");
  for (size_t i = 0; i < regions_.size(); ++i) {
    if (regions_[i].role != NNGEN_PARAMETERS) std::ranges::generate(bytes_of(i), std::ref(random_));
  }
  for (int i = 0; i < std::ssize(frame); ++i) {
    if (!is_written_in_mid_frame(graph_.calls, i)) set_input(i, frame[i]);
  }
}

void LoadedProgram::set_input(size_t index, const CodeTensor& codes) {
  const IntegerValue& value = graph_.values[graph_.inputs[index].value];
  ensure(codes.shape == value.shape, "a frame's tensors have the inputs' shapes");
  pack_codes(codes, value.bits, program_.inputs[index].byte_strides,
             bytes_of(1 + graph_.outputs.size() + index));
}

CodeTensor LoadedProgram::output(size_t index) const {
  const IntegerValue& value = graph_.values[graph_.outputs[index].value];
  return unpack_codes(value.shape, value.bits, program_.outputs[index].byte_strides, bytes_of(1 + index));
}

CodeFrame LoadedProgram::outputs() const {
  CodeFrame frame;
  for (size_t i = 0; i < graph_.outputs.size(); ++i) frame.push_back(output(i));
  return frame;
}

}  // namespace nngen
