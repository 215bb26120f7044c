#include "cli/build_model.h"

#include <fmt/format.h>

#include "base/error.h"
#include "cli/build_options.h"
#include "cli/build_target.h"
#include "cli/console.h"
#include "cli/frame_files.h"
#include "graph/simplify.h"
#include "quantize/layer_accuracy.h"
#include "quantize/widen.h"
#include "quantize/widths.h"

namespace nngen {
namespace {

constexpr int max_calibration_frames = 256;
constexpr int synthetic_calibration_frames = 8;
constexpr int64_t kept_calibration_bytes = int64_t{256} << 20;
constexpr int max_sqnr_frames = 8;
constexpr double poor_sqnr_db = 20;  // An error of a tenth of the signal.
// Two right ways of running a quantized model can be 15 dB apart, as each tie that differs spreads.
constexpr double poor_requantized_db = 10;

FrameSource calibration_frames(const std::vector<ModelInput>& inputs, const BuildArguments& arguments) {
  const auto synthetic = [inputs](size_t index) { return synthetic_frame(inputs, index + 1); };
  return keeping_frames(arguments.calibration.empty()
                            ? FrameSource(synthetic_calibration_frames, synthetic)
                            : open_data(inputs, arguments.calibration, max_calibration_frames).frames,
                        kept_calibration_bytes);
}

std::vector<Frame> sample_of(const FrameSource& frames) {
  std::vector<Frame> sample;
  for (const int64_t index : even_steps(std::ssize(frames), max_sqnr_frames)) sample.push_back(frames[index]);
  return sample;
}

Compiled compile_to(const BuildTarget& target, const IntegerGraph& graph, const CompileOptions& options) {
  if (!target.hardware) return compile(graph, target.board, options);
  return {*target.hardware, compile_for(graph, *target.hardware, target.board.dram, options.optimisations)};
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

void warn_of_unsuited_options(const CalibratedNetwork& network, const BuildArguments& arguments,
                              const AccuracyGoal& goal) {
  const bool has_scales =
      std::ranges::any_of(network.plan.grids, [](const auto& grid) { return grid.has_value(); });
  const bool has_weights = std::ranges::any_of(network.plan.layers, [](const FusedLayer& layer) {
    return layer.weights && std::get<Conv>(layer.core).quantized_weights;
  });
  if (network.needs_data && arguments.calibration.empty()) {
    print_warning(fmt::format(
        "{}calibrating on synthetic data; accuracy needs real data: give --calibrate with images or a .npy",
        has_scales ? "the model has no scale for some tensors: " : ""));
  }
  if ((has_scales || has_weights) &&
      (goal.may_widen || goal.precision != Precision::int8 || !arguments.node_precisions.empty())) {
    print_warning(
        "the model is quantized, and keeps its own widths and scales; --precision applies only where it has "
        "none");
  }
}

void warn_of_poor_outputs(const CalibratedNetwork& network, const EncodedGraph& encoded,
                          const Yardstick& yardstick, const std::vector<double>& sqnr_db, double least_db) {
  const size_t worst = std::ranges::min_element(sqnr_db) - sqnr_db.begin();
  if (sqnr_db[worst] >= least_db) return;
  show_progress("looking for the noisiest layer", 0);
  const Layer* layer = noisiest_layer(network.decomposition.graph, encoded, yardstick, worst);
  const auto poor = std::ranges::count_if(sqnr_db, [&](double decibels) { return decibels < least_db; });
  print_warning(
      fmt::format("the output '{}' has a poor SQNR of {:.1f} dB{}; the largest source of its noise is {}. "
                  "Try --precision auto "
                  "--min-sqnr DB, or widen single nodes with --config",
                  encoded.graph.outputs[worst].name, sqnr_db[worst],
                  poor > 1 ? fmt::format(", the worst of {} below {} dB", poor, least_db) : "",
                  layer ? fmt::format("the layer '{}' (nodes: {})", encoded.graph.values[layer->output].name,
                                      fmt::join(layer->sources, ", "))
                        : "the rounding of the input"));
}

QuantizeOptions quantize_options(const BuildArguments& arguments, const BuildTarget& target) {
  const std::optional<Hardware>& hardware = target.hardware;
  return {.precision = accuracy_goal(arguments).precision,
          .progress = show_progress,
          .units = hardware ? hardware->units : every_unit,
          .most_lowest_weights = dsp_chain_length(hardware ? hardware->dsp_kind : target.board.dsp_kind) - 1,
          .synthetic_frames = arguments.calibration.empty()};
}

void sketch_graph(Build& build, const BuildArguments& arguments, const QuantizeOptions& options) {
  const CalibratedNetwork network = calibrate_network(simplify(build.imported), {}, options);
  EncodedGraph encoded =
      encode_network(network, widths_by_node(network.plan, options.precision, arguments.node_precisions));
  build.record.own_scales = !network.needs_data;
  build.record.kept_weights = encoded.kept;
  build.design.graph = std::move(encoded.graph);
}

// Returns the graph without what `auto` widened, if that was asked for.
std::optional<IntegerGraph> quantize_graph(Build& build, const BuildArguments& arguments,
                                           const QuantizeOptions& options) {
  auto& [imported, design, record] = build;
  const AccuracyGoal goal = accuracy_goal(arguments);
  FrameSource calibration = calibration_frames(model_inputs(imported, design.images), arguments);
  record.calibration_frames = std::ssize(calibration);
  show_progress("running the float model", 0);
  const Yardstick yardstick(imported, sample_of(calibration));
  const double least_db = goal.min_sqnr_db.value_or(poor_sqnr_db);
  const CalibratedNetwork network =
      goal.may_widen || goal.precision != Precision::int8
          ? calibrate_for_wide_operands(simplify(imported), calibration, options, yardstick, least_db)
          : calibrate_network(simplify(imported), calibration, options);
  calibration = {};
  warn_of_unsuited_options(network, arguments, goal);
  const WidthChoice asked = widths_by_node(network.plan, goal.precision, arguments.node_precisions);

  show_progress("measuring accuracy", 0);
  EncodedGraph encoded = encode_network(
      network, goal.may_widen ? widen_until(network, asked, yardstick, least_db, show_progress) : asked);
  record.own_scales = !network.needs_data;
  record.kept_weights = encoded.kept;
  record.weight_scales = encoded.weight_scales;
  record.sqnr_frames = std::ssize(yardstick.frames());
  record.sqnr_db = yardstick.sqnr_db(encoded.graph);
  record.layer_sqnr_db = layer_sqnr_db(network.decomposition.graph, encoded, yardstick.frames().front());
  warn_of_poor_outputs(network, encoded, yardstick, record.sqnr_db,
                       network.needs_data ? least_db : poor_requantized_db);
  design.graph = std::move(encoded.graph);
  return goal.may_widen ? std::optional(encode_network(network, asked).graph) : std::nullopt;
}

}  // namespace

Build build_model(const BuildArguments& arguments, Effort effort) {
  check_arguments(arguments);
  const BuildTarget target = chosen_target(arguments);
  Build build{.design = {.board = target.board}};
  auto& [imported, design, record] = build;

  show_progress("reading the model", 0);
  imported = import_model(arguments.model, import_options(arguments));
  design.images = choose_image_formats(imported, arguments.image);
  record = {.model_file = std::filesystem::path(arguments.model).filename().string(),
            .model_sha256 = model_sha256(arguments.model, import_options(arguments)),
            .options = recorded_options(arguments),
            .synthetic_calibration = arguments.calibration.empty()};
  std::optional<IntegerGraph> unwidened;
  if (effort == Effort::sketch) {
    sketch_graph(build, arguments, quantize_options(arguments, target));
  } else {
    unwidened = quantize_graph(build, arguments, quantize_options(arguments, target));
  }

  show_progress("scheduling", 0);
  const CompileOptions compiling = compile_options(arguments);
  Compiled compiled = compile_to(target, design.graph, compiling);
  design.hardware = std::move(compiled.hardware);
  design.program = std::move(compiled.program);
  if (unwidened)
    record.widening =
        count_widening(design.graph, compile_to(target, *unwidened, compiling).program.estimated_cycles);
  return build;
}

void check_accuracy_goal(const Build& build, const BuildArguments& arguments) {
  const AccuracyGoal goal = accuracy_goal(arguments);
  const auto worst = std::ranges::min_element(build.record.sqnr_db);
  if (!goal.min_sqnr_db || *worst >= *goal.min_sqnr_db) return;
  throw CheckError(fmt::format(
      "the output '{}' reaches {:.1f} dB and not the {} dB of --min-sqnr; {}",
      build.design.graph.outputs[worst - build.record.sqnr_db.begin()].name, *worst, *goal.min_sqnr_db,
      goal.may_widen ? "this is the best design found, so use it or ask for less" : "try --precision auto"));
}

}  // namespace nngen
