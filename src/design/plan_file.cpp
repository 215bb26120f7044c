#include "design/model_files.h"
#include "design/records.h"
#include "design/validate.h"

namespace nngen {

NNGEN_RECORD(ImageFormat, width, height, channels, channels_last, mean, deviation, bgr, letterbox)
NNGEN_GROWN_RECORD(DramTiming, two_port_bytes_per_cycle, bytes_per_cycle, line_bytes, read_latency,
                   write_latency, bursts_in_flight)
NNGEN_RECORD(Region, address_register, offset, bytes)
NNGEN_RECORD(StoredValue, value, address_register, offset, byte_strides)
NNGEN_RECORD(PortLayout, region, byte_strides)

NNGEN_ENUM(HostPart::Moment, moment_names)
NNGEN_RECORD(HostTensor, name, type, shape)
NNGEN_RECORD(HostNode, name, type, reason)
NNGEN_RECORD(HostFunction, arguments, results, attributes, constants)
NNGEN_RECORD(HostPart, name, file, when, opcode, inputs, outputs, nodes, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostPlan, inputs, outputs, parts)

// Of these, only what the later commands use: report.json has the rest.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, dsp, bram36, uram, lut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Board, name, part, yosys_family, capacity, budget, clock_mhz, dram)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelPlan, name, kind, sources, macs, estimated_cycles, result)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, temporaries, parameters, inputs, outputs, map_bytes, macs,
                                   estimated_cycles, layers)

std::string encode_plan(const CompiledDesign& design) {
  return pack_record({{"board", design.board},
                      {"program", design.program},
                      {"images", design.images},
                      {"decoder", design.decoder},
                      {"host", design.host}});
}

void decode_plan(std::string_view bytes, CompiledDesign& design) {
  decode_record(bytes, [&](const nlohmann::json& record) {
    record.at("board").get_to(design.board);
    record.at("program").get_to(design.program);
    record.at("images").get_to(design.images);
    design.host = record.value("host", HostPlan{});
    design.decoder = record.value("decoder", "");
    if (!design.decoder.empty() && !nlohmann::json::accept(design.decoder)) refuse("its decoder is no JSON");
  });
  design.graph.calls = calls_of(design.host, design.graph);
  validate_plan(design);
}

}  // namespace nngen
