#include "api/quantize_model.h"

#include <fmt/format.h>

#include "api/accuracy_advice.h"
#include "api/calibration_frames.h"
#include "base/integers.h"
#include "graph/grid.h"
#include "quantize/choices/widths.h"
#include "quantize/correct_biases.h"
#include "quantize/four_bits/layer_choice.h"
#include "quantize/four_bits/round_network.h"
#include "quantize/layers/plan_text.h"
#include "quantize/measuring/layer_accuracy.h"
#include "quantize/widen.h"

namespace nngen {
namespace {

// How far the noise of tables is kept below the signal, or below a goal, where cycles matter less.
constexpr double w8a16_table_sqnr_db = 45, int16_table_sqnr_db = 90, table_margin_db = 6;

Widening count_widening(const IntegerGraph& graph, WidthSearch search, double unwidened_cycles) {
  Widening widening{.precision = search == WidthSearch::balanced ? "balanced" : "auto",
                    .unwidened_cycles = static_cast<int64_t>(unwidened_cycles)};
  for (const Layer& layer : graph.layers) {
    const auto* conv = std::get_if<IntegerConv>(&layer.op);
    if (!conv) continue;
    ++widening.convolutions;
    widening.wide_weights += conv->weight_bits == 16;
    widening.wide_inputs += graph.values[layer.inputs[0]].bits == 16;
  }
  return widening;
}

void warn_of_unsuited_options(const CalibratedNetwork& network, const AccuracyGoal& goal,
                              const QuantizeJob& job) {
  const bool has_scales =
      std::ranges::any_of(network.plan.grids, [](const auto& grid) { return grid.has_value(); });
  const bool has_weights = std::ranges::any_of(network.plan.layers, [](const FusedLayer& layer) {
    return layer.weights && std::get<Conv>(layer.core).quantized_weights;
  });
  if (network.needs_data && job.options.calibrate.empty()) {
    job.diagnostics.warn(fmt::format(
        "{}calibrating on synthetic data; accuracy needs real data: give `calibrate` with images or a .npy",
        has_scales ? "the model has no scale for some tensors: " : ""));
  }
  if ((has_scales || has_weights) &&
      (goal.search == WidthSearch::until_goal || goal.precision != Precision::int8 || goal.four_bit_weights ||
       !goal.nodes.empty())) {
    job.diagnostics.warn(
        "the model is quantized, and keeps its own widths and scales; `precision` applies only where it has "
        "none");
  }
}

// A model that needs no data is run only to check it, and a large one shows all that it will in one frame.
int synthetic_frame_count(const Graph& graph, const QuantizeOptions& options) {
  constexpr int most_frames = 8;
  constexpr int64_t values_that_tell = 1 << 20;
  int64_t rounded = 0;
  for (const Node& node : graph.nodes) {
    const auto* unary = std::get_if<Unary>(&node.op);
    if (unary && grid_of(*unary)) rounded += element_count(graph.shape(node.output));
  }
  if (!options.synthetic_frames || rounded * most_frames <= values_that_tell ||
      calibrate_network(graph, {}, options).needs_data)
    return most_frames;
  return static_cast<int>(ceil_div(values_that_tell, rounded));
}

// As a detector's scores do on photos with nothing to find. Their noise then says nothing of the design.
bool leaves_an_output_idle(const Yardstick& yardstick, const CalibratedNetwork& network) {
  constexpr double least_share = 0.1;
  for (size_t i = 0; i < network.plan.outputs.size(); ++i) {
    if (yardstick.peak(i) <
        least_share * network.statistics[network.plan.outputs[i].value].observed.magnitude())
      return true;
  }
  return false;
}

Quantized quantize_for(const AccuracyGoal& goal, CalibratedNetwork observed, const Yardstick& yardstick,
                       const QuantizeOptions& options, const CycleEstimator& cycles_of) {
  if (goal.search == WidthSearch::balanced)
    return quantize_balanced(observed, goal.nodes, options, cycles_of);
  const WidthChoice observed_widths = widths_by_node(observed.plan, goal.precision, goal.nodes);
  Quantized result{settle_network(std::move(observed), observed_widths, options)};
  result.widths = widths_by_node(result.network.plan, goal.precision, goal.nodes);
  result.encoded = encode_network(result.network, result.widths);
  if (goal.search == WidthSearch::none) return result;
  result.unwidened_cycles = cycles_of(result.encoded.graph);
  result.widths =
      widen_until(result.network, result.widths, yardstick, goal.min_sqnr_db.value_or(0), options.progress);
  result.encoded = encode_network(result.network, result.widths);
  return result;
}

AccuracyVerdict judge(const Graph& unrounded, const Quantized& quantized, const Yardstick& yardstick,
                      const BuildRecord& record, const AccuracyGoal& goal, const Diagnostics& diagnostics) {
  AccuracyVerdict verdict{.output = worst_output(record.outputs)};
  verdict.grade = grade_of(record.outputs[verdict.output], record.own_scales,
                           record.own_scales ? std::nullopt : goal.min_sqnr_db);
  if (verdict.grade == AccuracyGrade::good) return verdict;
  diagnostics.report("looking for the noisiest layer");
  if (const Layer* layer = noisiest_layer(unrounded, quantized.encoded, yardstick, verdict.output))
    verdict.noisiest_layer = static_cast<int>(layer - quantized.encoded.graph.layers.data());
  return verdict;
}

}  // namespace

void sketch_model(Build& build, const Graph& simplified, const QuantizeJob& job) {
  CalibratedNetwork network = calibrate_network(simplified, {}, job.quantizing);
  const AccuracyGoal goal = accuracy_goal(job.options);
  round_to_four_bits(network, choose_four_bit_layers(network, goal.four_bit_weights, goal.nodes), {}, {});
  job.dump.write(Stage::layers, [&] { return plan_text(network.plan); });
  EncodedGraph encoded =
      encode_network(network, widths_by_node(network.plan, job.quantizing.precision, goal.nodes));
  build.record.own_scales = !network.needs_data;
  build.record.kept_weights = encoded.kept;
  build.design.graph = std::move(encoded.graph);
  build.design.graph.calls = calls_of(build.design.host, build.design.graph);
}

void quantize_model(Build& build, Graph simplified, const QuantizeJob& job) {
  auto& [imported, design, record] = build;
  const Diagnostics& diagnostics = job.diagnostics;
  const AccuracyGoal goal = accuracy_goal(job.options);
  QuantizeOptions options = job.quantizing;
  options.may_widen = goal.search == WidthSearch::until_goal;
  if (options.may_widen) options.table_sqnr_db = goal.min_sqnr_db.value_or(0) + table_margin_db;
  if (goal.precision == Precision::w8a16) options.table_sqnr_db = w8a16_table_sqnr_db;
  if (goal.precision == Precision::int16) options.table_sqnr_db = int16_table_sqnr_db;

  CalibrationFrames frames = calibration_frames(
      model_inputs(model_ports(design.host, imported), design.images), job.options.calibrate,
      synthetic_frame_count(simplified, options), diagnostics,
      [&](Frame frame) { return job.runner.accelerator_inputs(build.imported, std::move(frame)); });
  record.calibration_frames = frames.count();
  diagnostics.report("running the float model");
  Yardstick yardstick(imported, std::move(frames.measuring));
  CalibratedNetwork observed = observe_network(simplified, frames.fitting, options);
  simplified = {};
  record.held_out = frames.held_out && !leaves_an_output_idle(yardstick, observed);
  if (frames.held_out && !record.held_out) {
    for (const int64_t index : even_steps(std::ssize(frames.fitting), max_measuring_frames))
      yardstick.add(imported, frames.fitting[index]);
  }
  record.sqnr_frames = std::ssize(yardstick.frames());
  const std::set<ValueId> four_bits = choose_four_bit_layers(observed, goal.four_bit_weights, goal.nodes);
  weigh_four_bit_noise(observed.statistics, four_bits);
  Quantized quantized = quantize_for(goal, std::move(observed), yardstick, options, job.cycles_of);
  auto& [network, encoded, unwidened_cycles, widths] = quantized;
  const Graph unrounded = network.decomposition.graph;
  if (!four_bits.empty()) {
    round_to_four_bits(network, four_bits, options.synthetic_frames ? FrameSource() : frames.fitting,
                       options.progress);
    encoded = encode_network(network, widths);
  }
  job.dump.write(Stage::layers, [&] { return plan_text(quantized.network.plan); });
  warn_of_unsuited_options(network, goal, job);

  if (corrects_biases(options)) {
    IntegerGraph corrected = encoded.graph;
    correct_biases(corrected, encoded.planned, network, frames.fitting, options.progress);
    // The search met its goal without the correction, which must not lose it.
    if (!options.may_widen ||
        yardstick.worst_merit_db(corrected) >=
            std::min(goal.min_sqnr_db.value_or(0), yardstick.worst_merit_db(encoded.graph)))
      encoded.graph = std::move(corrected);
  }
  const FrameSource originals = std::exchange(frames, {}).measuring_originals;

  MeasuredAccuracy accuracy = measure_accuracy(unrounded, encoded, yardstick, options.progress);
  record.outputs = std::move(accuracy.outputs);
  encoded.graph.calls = calls_of(design.host, encoded.graph);
  if (!encoded.graph.calls.empty()) {  // Only so does noise pass through the host.
    const IntegerGraph& graph = encoded.graph;
    record.sqnr_frames = std::ssize(originals);
    record.outputs = yardstick.measure(
        [&](size_t frame) { return job.runner.in_integers(graph, originals[frame]).crossing; },
        originals.size());
  }
  record.layer_sqnr_db = std::move(accuracy.layer_sqnr_db);
  record.own_scales = !network.needs_data;
  record.kept_weights = encoded.kept;
  record.weight_scales = encoded.weight_scales;
  if (unwidened_cycles && std::isfinite(*unwidened_cycles))
    record.widening = count_widening(encoded.graph, goal.search, *unwidened_cycles);
  record.verdict = judge(unrounded, quantized, yardstick, record, goal, diagnostics);
  if (record.verdict.grade != AccuracyGrade::good) {
    record.verdict.advice = accuracy_advice(record, goal);
    diagnostics.warn(accuracy_warning(encoded.graph, record));
  }
  design.graph = std::move(encoded.graph);
}

}  // namespace nngen
