#include "api/build_model.h"

#include <fmt/format.h>

#include "api/build_target.h"
#include "api/frame_files.h"
#include "api/stage_options.h"
#include "gen/command_listing.h"
#include "graph/graph_text.h"
#include "graph/integer_graph_text.h"
#include "io/hash.h"
#include "io/stage_dump.h"
#include "passes/simplify.h"
#include "quantize/choices/widths.h"
#include "quantize/layers/plan_text.h"
#include "quantize/measuring/layer_accuracy.h"
#include "quantize/widen.h"

namespace nngen {
namespace {

constexpr int max_calibration_frames = 256;
constexpr int synthetic_calibration_frames = 8;
constexpr int64_t kept_calibration_bytes = int64_t{256} << 20;
constexpr int max_sqnr_frames = 8;
constexpr double poor_sqnr_db = 20;  // An error of a tenth of the signal.
// Two right ways of running a quantized model can be 15 dB apart, as each tie that differs spreads.
constexpr double poor_requantized_db = 10;

FrameSource calibration_frames(const std::vector<ModelInput>& inputs, const Options& options,
                               const Diagnostics& diagnostics) {
  const auto synthetic = [inputs](size_t index) { return synthetic_frame(inputs, index + 1); };
  return keeping_frames(
      options.calibrate.empty()
          ? FrameSource(synthetic_calibration_frames, synthetic)
          : open_data(inputs, options.calibrate, diagnostics, max_calibration_frames).frames,
      kept_calibration_bytes);
}

std::vector<Frame> sample_of(const FrameSource& frames) {
  std::vector<Frame> sample;
  for (const int64_t index : even_steps(std::ssize(frames), max_sqnr_frames)) sample.push_back(frames[index]);
  return sample;
}

Lowered compile_to(const BuildTarget& target, const IntegerGraph& graph, const LoweringOptions& options,
                   const StageDump& dump = {}) {
  if (!target.hardware) return size_and_lower(graph, target.board, options, dump);
  return {*target.hardware,
          lower_for(graph, *target.hardware, target.board.dram, options.optimisations, dump)};
}

Widening count_widening(const IntegerGraph& graph, int64_t unwidened_cycles) {
  Widening widening{.unwidened_cycles = unwidened_cycles};
  for (const Layer& layer : graph.layers) {
    const auto* conv = std::get_if<IntegerConv>(&layer.op);
    if (!conv) continue;
    ++widening.convolutions;
    widening.wide_weights += conv->weight_bits == 16;
    widening.wide_inputs += graph.values[layer.inputs[0]].bits == 16;
  }
  return widening;
}

void warn_of_unsuited_options(const CalibratedNetwork& network, const Options& options,
                              const AccuracyGoal& goal, const Diagnostics& diagnostics) {
  const bool has_scales =
      std::ranges::any_of(network.plan.grids, [](const auto& grid) { return grid.has_value(); });
  const bool has_weights = std::ranges::any_of(network.plan.layers, [](const FusedLayer& layer) {
    return layer.weights && std::get<Conv>(layer.core).quantized_weights;
  });
  if (network.needs_data && options.calibrate.empty()) {
    diagnostics.warn(fmt::format(
        "{}calibrating on synthetic data; accuracy needs real data: give `calibrate` with images or a .npy",
        has_scales ? "the model has no scale for some tensors: " : ""));
  }
  if ((has_scales || has_weights) &&
      (goal.may_widen || goal.precision != Precision::int8 || !goal.nodes.empty())) {
    diagnostics.warn(
        "the model is quantized, and keeps its own widths and scales; `precision` applies only where it has "
        "none");
  }
}

void warn_of_poor_outputs(const CalibratedNetwork& network, const EncodedGraph& encoded,
                          const Yardstick& yardstick, const std::vector<double>& sqnr_db, double least_db,
                          const Diagnostics& diagnostics) {
  const size_t worst = std::ranges::min_element(sqnr_db) - sqnr_db.begin();
  if (sqnr_db[worst] >= least_db) return;
  diagnostics.report("looking for the noisiest layer");
  const Layer* layer = noisiest_layer(network.decomposition.graph, encoded, yardstick, worst);
  const auto poor = std::ranges::count_if(sqnr_db, [&](double decibels) { return decibels < least_db; });
  diagnostics.warn(
      fmt::format("the output '{}' has a poor SQNR of {:.1f} dB{}; the largest source of its noise is {}. "
                  "Try `precision=auto` "
                  "`min_sqnr=DB`, or widen single nodes with `config`",
                  encoded.graph.outputs[worst].name, sqnr_db[worst],
                  poor > 1 ? fmt::format(", the worst of {} below {} dB", poor, least_db) : "",
                  layer ? fmt::format("the layer '{}' (nodes: {})", encoded.graph.values[layer->output].name,
                                      fmt::join(layer->sources, ", "))
                        : "the rounding of the input"));
}

QuantizeOptions quantize_options(const Options& options, const BuildTarget& target,
                                 const Diagnostics& diagnostics) {
  const std::optional<Hardware>& hardware = target.hardware;
  return {.precision = accuracy_goal(options).precision,
          .progress = diagnostics.progress,
          .units = hardware ? hardware->units : every_unit,
          .most_lowest_weights = dsp_chain_length(hardware ? hardware->dsp_kind : target.board.dsp_kind) - 1,
          .synthetic_frames = options.calibrate.empty()};
}

void sketch_graph(Build& build, const Graph& simplified, const Options& options,
                  const QuantizeOptions& quantizing, const StageDump& dump) {
  const CalibratedNetwork network = calibrate_network(simplified, {}, quantizing);
  dump.write(Stage::layers, [&] { return plan_text(network.plan); });
  EncodedGraph encoded = encode_network(
      network, widths_by_node(network.plan, quantizing.precision, accuracy_goal(options).nodes));
  build.record.own_scales = !network.needs_data;
  build.record.kept_weights = encoded.kept;
  build.design.graph = std::move(encoded.graph);
}

// Returns the graph without what `auto` widened, if that was asked for.
std::optional<IntegerGraph> quantize_graph(Build& build, Graph simplified, const Options& options,
                                           const QuantizeOptions& quantizing, const StageDump& dump,
                                           const Diagnostics& diagnostics) {
  auto& [imported, design, record] = build;
  const AccuracyGoal goal = accuracy_goal(options);
  FrameSource calibration = calibration_frames(model_inputs(imported, design.images), options, diagnostics);
  record.calibration_frames = std::ssize(calibration);
  diagnostics.report("running the float model");
  const Yardstick yardstick(imported, sample_of(calibration));
  const double least_db = goal.min_sqnr_db.value_or(poor_sqnr_db);
  const CalibratedNetwork network =
      goal.may_widen || goal.precision != Precision::int8
          ? calibrate_for_wide_operands(simplified, calibration, quantizing, yardstick, least_db)
          : calibrate_network(simplified, calibration, quantizing);
  calibration = {};
  simplified = {};
  dump.write(Stage::layers, [&] { return plan_text(network.plan); });
  warn_of_unsuited_options(network, options, goal, diagnostics);
  const WidthChoice asked = widths_by_node(network.plan, goal.precision, goal.nodes);

  diagnostics.report("measuring accuracy");
  EncodedGraph encoded = encode_network(
      network,
      goal.may_widen ? widen_until(network, asked, yardstick, least_db, diagnostics.progress) : asked);
  record.own_scales = !network.needs_data;
  record.kept_weights = encoded.kept;
  record.weight_scales = encoded.weight_scales;
  record.sqnr_frames = std::ssize(yardstick.frames());
  record.sqnr_db = yardstick.sqnr_db(encoded.graph);
  record.layer_sqnr_db = layer_sqnr_db(network.decomposition.graph, encoded, yardstick.frames().front());
  warn_of_poor_outputs(network, encoded, yardstick, record.sqnr_db,
                       network.needs_data ? least_db : poor_requantized_db, diagnostics);
  design.graph = std::move(encoded.graph);
  return goal.may_widen ? std::optional(encode_network(network, asked).graph) : std::nullopt;
}

}  // namespace

Build build_model(const Model& model, const Options& options, Effort effort, const Diagnostics& diagnostics) {
  check_options(options);
  const BuildTarget target = chosen_target(options);
  const StageDump dump(options.dump_stages);
  Build build{.design = {.board = target.board}};
  auto& [imported, design, record] = build;

  diagnostics.report("reading the model");
  imported = model.onnx ? import_onnx(*model.onnx, model.file.string(), import_options(options))
                        : import_model(model.file, import_options(options));
  dump.write(Stage::imported, [&] { return graph_text(build.imported); });
  design.images = choose_image_formats(imported, image_options(options));
  record = {.model_file = model.file.filename().string(),
            .model_sha256 =
                model.onnx ? sha256_hex(*model.onnx) : model_sha256(model.file, import_options(options)),
            .options = recorded_options(options),
            .synthetic_calibration = options.calibrate.empty()};
  Graph simplified = simplify(imported);
  dump.write(Stage::simplified, [&] { return graph_text(simplified); });
  const QuantizeOptions quantizing = quantize_options(options, target, diagnostics);
  std::optional<IntegerGraph> unwidened;
  if (effort == Effort::sketch) {
    sketch_graph(build, simplified, options, quantizing, dump);
  } else {
    unwidened = quantize_graph(build, std::move(simplified), options, quantizing, dump, diagnostics);
  }
  dump.write(Stage::integers, [&] { return integer_graph_text(build.design.graph); });

  diagnostics.report("scheduling");
  const LoweringOptions compiling = lowering_options(options, model.file);
  Lowered compiled = compile_to(target, design.graph, compiling, dump);
  design.hardware = std::move(compiled.hardware);
  design.program = std::move(compiled.program);
  dump.write(Stage::commands, [&] { return command_listing(build.design.program); });
  if (unwidened)
    record.widening =
        count_widening(design.graph, compile_to(target, *unwidened, compiling).program.estimated_cycles);
  return build;
}

std::string accuracy_shortfall(const Build& build, const Options& options) {
  const AccuracyGoal goal = accuracy_goal(options);
  const auto worst = std::ranges::min_element(build.record.sqnr_db);
  if (!goal.min_sqnr_db || *worst >= *goal.min_sqnr_db) return "";
  return fmt::format(
      "the output '{}' reaches {:.1f} dB and not the {} dB of `min_sqnr`; {}",
      build.design.graph.outputs[worst - build.record.sqnr_db.begin()].name, *worst, *goal.min_sqnr_db,
      goal.may_widen ? "this is the best design found, so use it or ask for less" : "try `precision=auto`");
}

}  // namespace nngen
