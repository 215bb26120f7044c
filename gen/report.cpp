#include "gen/report.h"

#include "gen/json_text.h"
#include "hardware/resources.h"

namespace nngen {
namespace {

constexpr int report_format = 1;

OrderedJson entry_of(const Resources& resources) {
  return {
      {"dsp", resources.dsp}, {"bram36", resources.bram36}, {"uram", resources.uram}, {"lut", resources.lut}};
}

OrderedJson entry_of(const Board& board) {
  return {{"name", board.name},
          {"part", board.part},
          {"clock_mhz", board.clock_mhz},
          {"capacity", entry_of(board.capacity)},
          {"budget", entry_of(board.budget)}};
}

OrderedJson entry_of(const Ram& ram) {
  return {{"name", ram.name},     {"count", ram.count}, {"depth", ram.depth}, {"width_bits", ram.width_bits},
          {"bram36", ram.bram36}, {"uram", ram.uram}};
}

OrderedJson entry_of(const LayerPlan& layer) {
  return {{"name", layer.name},
          {"kind", layer.kind},
          {"nodes", layer.sources},
          {"shape", layer.shape},
          {"tile", layer.tile},
          {"tiles", layer.tiles},
          {"macs", layer.macs},
          {"compute_cycles", layer.compute_cycles},
          {"dram_cycles", layer.dram_cycles},
          {"estimated_cycles", layer.estimated_cycles},
          {"read_bytes", layer.read_bytes},
          {"write_bytes", layer.write_bytes},
          {"weight_bytes", layer.weight_bytes}};
}

OrderedJson entry_of(const TensorPlan& tensor) {
  return {{"name", tensor.name},
          {"place", tensor.place},
          {"address", tensor.address},
          {"bytes", tensor.bytes},
          {"first_layer", tensor.first_layer},
          {"last_layer", tensor.last_layer}};
}

template <typename Item>
OrderedJson entries_of(const std::vector<Item>& items) {
  OrderedJson entries = OrderedJson::array();
  for (const Item& item : items) entries.push_back(entry_of(item));
  return entries;
}

OrderedJson accuracy_entries(const Design& design, const BuildRecord& record) {
  OrderedJson outputs = OrderedJson::array();
  for (size_t i = 0; i < design.graph.outputs.size(); ++i) {
    outputs.push_back({{"name", design.graph.outputs[i].name}, {"sqnr_db", record.sqnr_db.at(i)}});
  }
  return outputs;
}

OrderedJson widening_entry(const std::optional<Widening>& widening) {
  if (!widening) return nullptr;
  return {{"convolutions", widening->convolutions},
          {"wide_weights", widening->wide_weights},
          {"wide_inputs", widening->wide_inputs},
          {"unwidened_estimated_cycles", widening->unwidened_cycles}};
}

OrderedJson mismatch_entry(const std::optional<Mismatch>& mismatch) {
  if (!mismatch) return nullptr;
  return {{"frame", mismatch->frame},
          {"output", mismatch->output},
          {"index", mismatch->index},
          {"expected", mismatch->expected},
          {"actual", mismatch->actual}};
}

}  // namespace

std::string report_json(const Design& design, const BuildRecord& record) {
  const Program& program = design.program;
  return json_text({
      {"format", report_format},
      {"name", design.hardware.name},
      {"model", {{"file", record.model_file}, {"sha256", record.model_sha256}}},
      {"options", record.options},
      {"board", entry_of(design.board)},
      {"array",
       {{"pixels", array_pixels}, {"inputs", design.hardware.lanes}, {"outputs", design.hardware.outputs}}},
      {"macs", program.macs},
      {"estimated_cycles", program.estimated_cycles},
      {"estimated_frames_per_second", frames_per_second(design, program.estimated_cycles)},
      {"estimated_mac_use", mac_use(design, program.estimated_cycles)},
      {"resources", entry_of(estimate_resources(design.hardware))},
      {"dram",
       {{"temporaries_bytes", program.temporaries.bytes},
        {"parameters_bytes", program.parameters.bytes},
        {"map_bytes", program.map_bytes}}},
      {"calibration",
       {{"synthetic", record.synthetic_calibration},
        {"frames", record.calibration_frames},
        {"sqnr_frames", record.sqnr_frames},
        {"own_scales", record.own_scales}}},
      {"quantized_weights",
       {{"count", record.kept_weights.weights},
        {"changed", record.kept_weights.changed},
        {"convolutions", record.kept_weights.convolutions},
        {"wide_convolutions", record.kept_weights.widened}}},
      {"outputs", accuracy_entries(design, record)},
      {"auto", widening_entry(record.widening)},
      {"rams", entries_of(list_rams(design.hardware))},
      {"layers", entries_of(program.layers)},
      {"tensors", entries_of(program.tensors)},
  });
}

std::string simulation_json(const Design& design, const Simulation& simulation,
                            const Comparison& comparison) {
  OrderedJson layers = OrderedJson::array();
  for (size_t i = 0; i < simulation.layers.size(); ++i) {
    const LayerPlan& plan = design.program.layers.at(i);
    const LayerProfile& profile = simulation.layers[i];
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
                    {"read_bytes", simulation.read_bytes},
                    {"write_bytes", simulation.write_bytes},
                    {"layers", layers}});
}

std::string synthesis_json(const Design& design, const Synthesis& synthesis) {
  return json_text({{"format", report_format},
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
                    {"luts_by_cell", synthesis.luts_by_cell}});
}

}  // namespace nngen
