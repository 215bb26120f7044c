#include "base/error.h"
#include "cli/build_options.h"
#include "cli/console.h"
#include "design/frames.h"
#include "design/install.h"
#include "gen/design_files.h"
#include "gen/summary.h"
#include "graph/simplify.h"
#include "io/files.h"
#include "io/hash.h"
#include "quantize/accuracy.h"

namespace nngen {
namespace {

constexpr int max_calibration_frames = 256;
constexpr int synthetic_calibration_frames = 8;
constexpr int max_sqnr_frames = 8;

// A compiled model, before any of it is written.
struct Build {
  Graph imported;
  Design design;
  BuildRecord record;
};

std::vector<Frame> calibration_frames(const std::vector<ModelInput>& inputs,
                                      const BuildArguments& arguments) {
  if (!arguments.calibration.empty())
    return read_frames(inputs, arguments.calibration, max_calibration_frames);
  print_warning(
      "calibrating on synthetic data; accuracy needs real data: give --calibrate with images or a .npy");
  std::vector<Frame> frames;
  for (uint32_t seed = 1; seed <= synthetic_calibration_frames; ++seed) {
    frames.push_back(synthetic_frame(inputs, seed));
  }
  return frames;
}

BuildRecord record_build(const Build& build, const BuildArguments& arguments,
                         std::vector<Frame> calibration) {
  show_progress("measuring accuracy", 0);
  std::vector<Frame> sample;
  for (const int64_t index : even_steps(std::ssize(calibration), max_sqnr_frames)) {
    sample.push_back(std::move(calibration[index]));
  }
  return {.model_file = std::filesystem::path(arguments.model).filename().string(),
          .model_sha256 = sha256_hex(read_file(arguments.model)),
          .options = recorded_options(arguments),
          .synthetic_calibration = arguments.calibration.empty(),
          .calibration_frames = std::ssize(calibration),
          .sqnr_frames = std::ssize(sample),
          .sqnr_db = output_sqnr_db(build.imported, build.design.graph, sample)};
}

Build compile_model(const BuildArguments& arguments) {
  Build build;
  Design& design = build.design;
  design.board = chosen_board(arguments);
  const QuantizeOptions quantizing{.precision = chosen_precision(arguments), .progress = show_progress};
  const CompileOptions compiling = compile_options(arguments);

  show_progress("reading the model", 0);
  build.imported = import_model(arguments.model, import_options(arguments));
  design.images = choose_image_formats(build.imported, arguments.image);
  std::vector<Frame> calibration = calibration_frames(model_inputs(build.imported, design.images), arguments);
  design.graph = quantize(simplify(build.imported), calibration, quantizing);

  show_progress("scheduling", 0);
  Compiled compiled = compile(design.graph, design.board, compiling);
  design.hardware = std::move(compiled.hardware);
  design.program = std::move(compiled.program);
  build.record = record_build(build, arguments, std::move(calibration));
  return build;
}

}  // namespace

void build_command(const BuildArguments& arguments) {
  const std::string folder =
      arguments.folder.empty() ? std::filesystem::path(arguments.model).stem().string() : arguments.folder;
  const Build build = compile_model(arguments);
  show_progress("writing the design", 0);
  install_design(folder, design_files(build.design, build.imported, build.record));
  print_result(fmt::format("{}\n{}\nWrote the design to {}\n", build_verdict(build.design, build.record),
                           build_tables(build.design), folder));
}

}  // namespace nngen
