#include "gen/accuracy_json.h"

#include <cmath>

namespace nngen {
namespace {

void add_percent(OrderedJson& entry, const char* key, const std::optional<double>& share) {
  if (share) entry[key] = 100 * *share;
}

// An infinite ratio is written as null, and `exact` tells the two apart.
OrderedJson with_figure(OrderedJson entry, const OutputFigure& figure) {
  entry.update({{"sqnr_db", figure.sqnr_db}, {"exact", figure.sqnr_db == HUGE_VAL}});
  if (figure.worst_part)
    entry.update({{"worst_part", *figure.worst_part}, {"whole_sqnr_db", figure.whole_sqnr_db}});
  add_percent(entry, "equal", figure.equal_share);
  return entry;
}

const char* name_of(AccuracyGrade grade) { return accuracy_grade_names.at(static_cast<size_t>(grade)); }

OrderedJson noisiest_entry(const CompiledDesign& design, int graph_layer) {
  const Layer& layer = design.graph.layers[graph_layer];
  const auto& kernels = design.program.layers;
  const auto kernel = std::ranges::find(kernels, graph_layer, &KernelPlan::graph_layer);
  return {{"name", design.graph.values[layer.output].name},
          {"nodes", layer.sources},
          {"layer", kernel == kernels.end() ? OrderedJson() : OrderedJson(kernel - kernels.begin())}};
}

}  // namespace

OrderedJson output_entries(const IntegerGraph& graph, const BuildRecord& record) {
  OrderedJson outputs = OrderedJson::array();
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    const OrderedJson entry = {{"name", graph.outputs[i].name}, {"sqnr_db", nullptr}, {"exact", false}};
    outputs.push_back(record.has_scales() ? with_figure(entry, record.outputs.at(i)) : entry);
  }
  return outputs;
}

OrderedJson verdict_entry(const CompiledDesign& design, const BuildRecord& record) {
  if (!record.has_scales()) return nullptr;
  const auto& [grade, output, noisiest, advice] = record.verdict;
  return {{"grade", name_of(grade)},
          {"worst_output", output},
          {"noisiest", noisiest ? noisiest_entry(design, *noisiest) : OrderedJson()},
          {"advice", advice}};
}

OrderedJson widening_entry(const std::optional<Widening>& widening, std::string_view precision) {
  if (!widening || widening->precision != precision) return nullptr;
  return {{"convolutions", widening->convolutions},
          {"wide_weights", widening->wide_weights},
          {"wide_inputs", widening->wide_inputs},
          {"unwidened_estimated_cycles", widening->unwidened_cycles}};
}

OrderedJson evaluation_entry(const EvaluatedFrames& evaluated) {
  const Graph& graph = evaluated.ports;
  OrderedJson outputs = OrderedJson::array(), worst_frames = OrderedJson::array();
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    OrderedJson entry = with_figure({{"name", graph.outputs[i].name}}, evaluated.outputs[i]);
    const ClassFigures& classes = evaluated.classes[i];
    add_percent(entry, "top1_agreement", classes.top1_agreement);
    add_percent(entry, "top1", classes.top1);
    add_percent(entry, "top5", classes.top5);
    add_percent(entry, "float_top1", classes.float_top1);
    add_percent(entry, "float_top5", classes.float_top5);
    add_percent(entry, "agreement", classes.agreement);
    outputs.push_back(entry);
  }
  for (const auto& [frame, files, output, figure] : evaluated.worst_frames) {
    worst_frames.push_back(with_figure({{"frame", frame},
                                        {"files", std::vector<std::string>(files.begin(), files.end())},
                                        {"output", graph.outputs[output].name}},
                                       figure));
  }
  return {{"format", design_format},
          {"frames", evaluated.frames},
          {"grade", name_of(evaluated.grade)},
          {"worst_output", worst_output(evaluated.outputs)},
          {"outputs", outputs},
          {"worst_frames", worst_frames}};
}

}  // namespace nngen
