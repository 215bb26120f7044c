#include "api/build_model.h"

#include <future>

#include "api/build_target.h"
#include "api/quantize_model.h"
#include "api/reclock.h"
#include "api/speed_options.h"
#include "api/stage_options.h"
#include "base/error.h"
#include "design/decoder.h"
#include "gen/command_listing.h"
#include "graph/graph_text.h"
#include "graph/integer_graph_text.h"
#include "io/hash.h"
#include "passes/simplify.h"
#include "tools/host_python.h"

namespace nngen {
namespace {

Lowered compile_to(const BuildTarget& target, const IntegerGraph& graph, const LoweringOptions& options,
                   const StageDump& dump = {}) {
  if (!target.hardware) return size_and_lower(graph, target.board, options, dump);
  return {*target.hardware,
          lower_for(graph, *target.hardware, target.board.dram, options.optimisations, dump)};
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

void warn_of_unpacked_weights(const Hardware& hardware, const Options& options,
                              const Diagnostics& diagnostics) {
  if (hardware.weight_bits < 8 || !accuracy_goal(options).four_bit_weights) return;
  diagnostics.warn(
      "this design stores 4-bit weights as bytes, so `w4a8` gains nothing: few layers take them, or `array`, "
      "`hardware` or `disable` leaves no unit that unpacks them. Use `int8`");
}

}  // namespace

Build build_model(const Model& model, const Options& options, Effort effort, const Diagnostics& diagnostics) {
  check_options(options);
  if (std::error_code unreadable; !model.onnx && std::filesystem::is_directory(model.file, unreadable))
    return reclocked(model.file, options, diagnostics);
  const BuildTarget target = chosen_target(options);
  const StageDump dump(options.dump_stages);
  Build build{.design = {.board = target.board}};
  auto& [imported, design, record] = build;

  diagnostics.report("reading the model");
  HostClient host = connect_host(options.host_access);
  auto hashing = std::async(std::launch::async, [&] {
    return model.onnx ? sha256_hex(*model.onnx) : model_sha256(model.file, import_options(options));
  });
  ImportedModel parts =
      import_parts(model.file, model.onnx, import_options(options), options.no_host ? nullptr : &host);
  imported = std::move(parts.graph);
  design.host = std::move(parts.host);
  host.check_functions(design.host);
  const Graph ports = model_ports(design.host, imported);
  dump.write(Stage::imported, [&] { return graph_text(build.imported); });
  design.images = choose_image_formats(ports, image_options(options));
  design.decoder = choose_decoder(ports, design.images, parts.metadata, options.decoder, diagnostics);
  record = {.model_file = model.file.filename().string(),
            .model_sha256 = hashing.get(),
            .options = recorded_options(options),
            .synthetic_calibration = options.calibrate.empty()};
  Graph simplified = simplify(imported);
  dump.write(Stage::simplified, [&] { return graph_text(simplified); });
  const LoweringOptions compiling = lowering_options(options, model.file);
  const auto cycles_of = [&](const IntegerGraph& graph) -> double {
    diagnostics.report("choosing widths");
    try {
      return compile_to(target, graph, compiling).program.estimated_cycles;
    } catch (const InputError&) {
      return HUGE_VAL;  // If the graph that is chosen does not fit either, the refusal comes below.
    }
  };
  const QuantizeJob job{options,     quantize_options(options, target, diagnostics),
                        cycles_of,   dump,
                        diagnostics, ModelRunner(design.host, host)};
  if (effort == Effort::sketch) {
    sketch_model(build, simplified, job);
  } else {
    quantize_model(build, std::move(simplified), job);
  }
  dump.write(Stage::integers, [&] { return integer_graph_text(build.design.graph); });

  diagnostics.report("scheduling");
  auto sizing_others =
      std::async(std::launch::async, size_other_designs, std::cref(design.graph), std::cref(options));
  Lowered compiled = compile_to(target, design.graph, compiling, dump);
  design.hardware = std::move(compiled.hardware);
  design.program = std::move(compiled.program);
  warn_of_unpacked_weights(design.hardware, options, diagnostics);
  OtherDesigns others = sizing_others.get();
  record.doubled = others.doubled;
  record.speed_options = best_speed_options(std::move(others.tried), design, record);
  dump.write(Stage::commands, [&] { return command_listing(build.design.program); });
  return build;
}

}  // namespace nngen
