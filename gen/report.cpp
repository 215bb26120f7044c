#include "gen/report.h"

#include <fmt/format.h>

#include <cmath>

#include "axi/registers.h"
#include "gen/accuracy_json.h"
#include "gen/host_report.h"
#include "gen/speed_report.h"
#include "hardware/resources.h"
#include "lower/command_lists.h"

namespace nngen {
namespace {

constexpr int report_format = 1;

OrderedJson entry_of(const Resources& resources) {
  return {
      {"dsp", resources.dsp}, {"bram36", resources.bram36}, {"uram", resources.uram}, {"lut", resources.lut}};
}

OrderedJson entry_of(const Board& board, int axi_ports) {
  return {{"name", board.name},
          {"part", board.part},
          {"clock_mhz", board.clock_mhz},
          {"dram_bytes_per_cycle", board.dram.total_bytes_per_cycle(axi_ports)},
          {"capacity", entry_of(board.capacity)},
          {"budget", entry_of(board.budget)}};
}

OrderedJson entry_of(const Ram& ram) {
  return {{"name", ram.name},     {"count", ram.count}, {"depth", ram.depth}, {"width_bits", ram.width_bits},
          {"bram36", ram.bram36}, {"uram", ram.uram}};
}

OrderedJson entry_of(const ControlRegister& control) {
  constexpr std::array access_names = {"r", "w", "rw"};
  return {{"name", control.name},
          {"offset", control.offset},
          {"access", access_names.at(static_cast<size_t>(control.access))},
          {"description", control.description}};
}

OrderedJson layer_entry(const KernelPlan& layer, const BuildRecord& record) {
  const bool has_sqnr = layer.result && layer.graph_layer >= 0 && !record.layer_sqnr_db.empty();
  return {{"name", layer.name},
          {"kind", layer.kind},
          {"unit", layer.in_lane_mode ? "lane" : "conv"},
          {"nodes", layer.sources},
          {"input_shape", layer.input_shape},
          {"shape", layer.shape},
          {"input_bits", layer.input_bits},
          {"weight_bits", layer.weight_bits},
          {"zero_share", layer.weight_bits > 0 ? OrderedJson(layer.zero_share) : OrderedJson()},
          {"output_bits", layer.output_bits},
          {"reads", layer.reads},
          {"writes", layer.writes},
          {"tile", layer.tile},
          {"tiles", layer.tiles},
          {"macs", layer.macs},
          {"compute_cycles", layer.compute_cycles},
          {"dram_cycles", layer.dram_cycles},
          {"bound", layer.dram_cycles > layer.compute_cycles ? "dram" : "compute"},
          {"estimated_cycles", layer.estimated_cycles},
          {"read_bytes", layer.read_bytes},
          {"write_bytes", layer.write_bytes},
          {"weight_bytes", layer.weight_bytes},
          {"sqnr_db", has_sqnr ? OrderedJson(record.layer_sqnr_db.at(layer.graph_layer)) : OrderedJson()}};
}

OrderedJson tensor_entry(const TensorPlan& tensor, const Program& program, const BuildRecord& record) {
  const bool is_weights = tensor.byte_strides.empty() && !tensor.shape.empty();
  OrderedJson entry = {{"name", tensor.name},
                       {"type", fmt::format("int{}", tensor.bits)},
                       {"scale", nullptr},
                       {"zero_point", nullptr},
                       {"shape", tensor.shape},
                       {"strides", is_weights ? OrderedJson() : OrderedJson(tensor.byte_strides)},
                       {"place", tensor.place},
                       {"address", tensor.address},
                       {"bytes", tensor.bytes},
                       {"first_layer", tensor.first_kernel},
                       {"last_layer", tensor.last_kernel}};
  if (!record.has_scales()) return entry;
  if (tensor.quantization)
    entry.update({{"scale", tensor.quantization->scale}, {"zero_point", tensor.quantization->zero_point}});
  if (is_weights && !record.weight_scales.empty() && program.layers[tensor.first_kernel].kind != "copy") {
    const Range& scales = record.weight_scales.at(program.layers[tensor.first_kernel].graph_layer);
    entry.update({{"filter_scales", {scales.low, scales.high}}, {"zero_point", 0}});
  }
  return entry;
}

OrderedJson region_entries(const CompiledDesign& design) {
  OrderedJson regions = OrderedJson::array();
  const auto add = [&](const char* place, const std::string& name, const Region& region) {
    regions.push_back({{"place", place},
                       {"name", name},
                       {"register", address_register_offset(region.address_register)},
                       {"offset", region.offset},
                       {"bytes", region.bytes}});
  };
  const Program& program = design.program;
  for (size_t i = 0; i < program.outputs.size(); ++i)
    add("output", design.graph.outputs[i].name, program.outputs[i].region);
  for (size_t i = 0; i < program.inputs.size(); ++i)
    add("input", design.graph.inputs[i].name, program.inputs[i].region);
  add("parameters", "parameters", program.parameters);
  add("temporaries", "temporaries", program.temporaries);
  return regions;
}

OrderedJson timeline_entry(const Program& program) {
  OrderedJson timeline;
  for (int queue = 0; queue < queue_count; ++queue) {
    OrderedJson& row = timeline[queue_names[queue]] = OrderedJson::array();
    for (const auto& [start, end, layer] : program.timeline[queue]) row.push_back({start, end, layer});
  }
  return timeline;
}

template <typename Items>
OrderedJson entries_of(const Items& items) {
  OrderedJson entries = OrderedJson::array();
  for (const auto& item : items) entries.push_back(entry_of(item));
  return entries;
}

OrderedJson doubled_entry(const std::optional<DoubledDesign>& doubled) {
  if (!doubled) return nullptr;
  return {{"array", doubled->array}, {"estimated_cycles", doubled->estimated_cycles}};
}

OrderedJson mismatch_entry(const std::optional<Mismatch>& mismatch) {
  if (!mismatch) return nullptr;
  return {{"frame", mismatch->frame},
          {"output", mismatch->output},
          {"index", mismatch->index},
          {"expected", mismatch->expected},
          {"actual", mismatch->actual}};
}

OrderedJson wrong_layer_entry(const std::optional<WrongKernel>& wrong) {
  if (!wrong) return nullptr;
  const Mismatch& element = wrong->element;
  return {{"layer", wrong->kernel},
          {"tensor", element.output},
          {"index", element.index},
          {"expected", element.expected},
          {"actual", element.actual}};
}

}  // namespace

std::string report_json(const CompiledDesign& design, const BuildRecord& record) {
  const Program& program = design.program;
  OrderedJson layers = OrderedJson::array(), tensors = OrderedJson::array();
  for (const KernelPlan& layer : program.layers) layers.push_back(layer_entry(layer, record));
  for (const TensorPlan& tensor : program.tensors) tensors.push_back(tensor_entry(tensor, program, record));
  return json_text({
      {"format", report_format},
      {"name", design.hardware.name},
      {"model", {{"file", record.model_file}, {"sha256", record.model_sha256}}},
      {"options", record.options},
      {"board", entry_of(design.board, design.hardware.axi_ports)},
      {"array",
       {{"pixels", design.hardware.pixels},
        {"inputs", design.hardware.lanes},
        {"outputs", design.hardware.outputs}}},
      {"axi_ports", design.hardware.axi_ports},
      {"double_clock", design.hardware.double_clock},
      {"with_double_clock", doubled_entry(record.doubled)},
      {"macs", program.macs},
      {"estimated_cycles", program.estimated_cycles},
      {"estimated_frames_per_second", frames_per_second(design, program.estimated_cycles)},
      {"estimated_mac_use", mac_use(design, program.estimated_cycles)},
      {"speed", speed_entry(design, record)},
      {"resources", entry_of(estimate_resources(design.hardware))},
      {"dram",
       {{"temporaries_bytes", program.temporaries.bytes},
        {"parameters_bytes", program.parameters.bytes},
        {"weights_bytes", program.weights_bytes},
        {"map_bytes", program.map_bytes}}},
      {"calibration",
       {{"synthetic", record.synthetic_calibration},
        {"frames", record.calibration_frames},
        {"sqnr_frames", record.sqnr_frames},
        {"held_out", record.held_out},
        {"own_scales", record.own_scales}}},
      {"quantized_weights",
       {{"count", record.kept_weights.weights},
        {"changed", record.kept_weights.changed},
        {"convolutions", record.kept_weights.convolutions},
        {"wide_convolutions", record.kept_weights.widened}}},
      {"outputs", output_entries(design.graph, record)},
      {"accuracy", verdict_entry(design, record)},
      {"auto", widening_entry(record.widening, "auto")},
      {"balanced", widening_entry(record.widening, "balanced")},
      {"host", host_report_entries(design)},
      {"decoder", design.decoder.empty() ? OrderedJson() : OrderedJson::parse(design.decoder)},
      {"rams", entries_of(list_rams(design.hardware))},
      {"registers", entries_of(control_registers())},
      {"regions", region_entries(design)},
      {"layers", layers},
      {"tensors", tensors},
      {"timeline", timeline_entry(program)},
      {"evaluation", nullptr},
      {"simulation", nullptr},
      {"synthesis", nullptr},
  });
}

std::string trade_offs_json(const CompiledDesign& design, const std::vector<TradeOff>& points) {
  OrderedJson entries = OrderedJson::array();
  for (const TradeOff& point : points) {
    entries.push_back({{"options", options_of(point)},
                       {"resources", entry_of(point.resources)},
                       {"estimated_cycles", point.estimated_cycles},
                       {"estimated_frames_per_second", frames_per_second(design, point.estimated_cycles)}});
  }
  return json_text({{"format", report_format}, {"sweep", entries}});
}

std::string simulation_json(const CompiledDesign& design, const SimulatedFrames& simulation,
                            const Comparison& comparison, const std::optional<WrongKernel>& wrong) {
  OrderedJson layers = OrderedJson::array();
  for (size_t i = 0; i < simulation.layers.size(); ++i) {
    const KernelPlan& plan = design.program.layers.at(i);
    const KernelProfile& profile = simulation.layers[i];
    layers.push_back({{"name", plan.name},
                      {"kind", plan.kind},
                      {"macs", plan.macs},
                      {"estimated_cycles", plan.estimated_cycles},
                      {"cycles", profile.cycles},
                      {"weight_wait", profile.weight_wait},
                      {"load_wait", profile.load_wait},
                      {"store_wait", profile.store_wait},
                      {"bank_wait", profile.bank_wait}});
  }
  return json_text({{"format", report_format},
                    {"cycles", simulation.cycles},
                    {"estimated_cycles", design.program.estimated_cycles},
                    {"values", comparison.values},
                    {"mismatches", comparison.mismatches},
                    {"first_mismatch", mismatch_entry(comparison.first)},
                    {"first_wrong_layer", wrong_layer_entry(wrong)},
                    {"read_bytes", simulation.read_bytes},
                    {"write_bytes", simulation.write_bytes},
                    {"layers", layers}});
}

std::string synthesis_json(const CompiledDesign& design, const Synthesis& synthesis) {
  OrderedJson json{{"format", report_format},
                   {"family", design.board.yosys_family},
                   {"dsp", synthesis.dsp},
                   {"bram36", synthesis.bram36},
                   {"uram", synthesis.uram},
                   {"lut", synthesis.lut},
                   {"ff", synthesis.ff},
                   {"logic_levels", synthesis.logic_levels},
                   {"deepest_endpoint", synthesis.deepest_endpoint},
                   {"unregistered_dsps", synthesis.unregistered_dsps},
                   {"unregistered_rams", synthesis.unregistered_rams},
                   {"luts_by_cell", synthesis.luts_by_cell},
                   {"max_fanout", synthesis.widest.loads},
                   {"max_fanout_net", synthesis.widest.name}};
  if (const auto& fast = synthesis.fast_clock) {
    json["fast_clock"] = {{"endpoints", fast->endpoints},
                          {"logic_levels", fast->levels},
                          {"crossings", fast->crossings},
                          {"violations", fast->violations}};
  }
  if (const auto& slowest = synthesis.slowest)
    json.update({{"cell_delay_ns", slowest->nanoseconds}, {"worst_path", slowest->steps}});
  return json_text(json);
}

}  // namespace nngen
