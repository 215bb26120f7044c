#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/range.h"
#include "design/image_format.h"
#include "graph/integer_graph.h"
#include "hardware/hardware.h"
#include "host/plan.h"
#include "lower/program.h"
#include "quantize/layers/precision.h"
#include "quantize/measuring/output_figure.h"

namespace nngen {

constexpr int design_format = 1;

// A network compiled for a board: what `sim` and `synth` work from.
struct CompiledDesign {
  Board board;
  Hardware hardware;
  IntegerGraph graph;
  Program program;
  ImageFormats images;  // For the model's own inputs.
  std::string decoder;  // See choose_decoder.
  HostPlan host;

  Graph model() const { return model_ports(host, graph); }
};

inline std::optional<ImageFormat> image_format_of(const CompiledDesign& design, const std::string& input) {
  const std::vector<Port> inputs = design.model().inputs;
  const auto found = std::ranges::find(inputs, input, &Port::name);
  return found == inputs.end() ? std::nullopt : design.images[found - inputs.begin()];
}

// What `balanced` or `auto` widened, and the cycles that the model takes without it.
struct Widening {
  std::string precision;
  int64_t convolutions = 0, wide_weights = 0, wide_inputs = 0;
  int64_t unwidened_cycles = 0;  // Estimated.
};

struct AccuracyVerdict {
  AccuracyGrade grade = AccuracyGrade::good;
  size_t output = 0;  // The worst.
  // Unless it is good: the integer graph's layer that adds most noise, or none for the rounding of the
  // inputs.
  std::optional<int> noisiest_layer;
  std::string advice;
};

// What sizing gives the same integer graph on the doubled clock.
struct DoubledDesign {
  std::string array;
  int64_t estimated_cycles = 0;
};

// What the design would take with one option given, changed or left out.
struct SpeedOption {
  std::string name, value;  // As in Options; a switch has no value.
  bool left_out = false;
  int64_t estimated_cycles = 0;
  double clock_mhz = 0;
};

constexpr double least_speedup = 1.05;  // That is worth a mention.

// Where a design came from and how close it is to the float model, for the reports.
struct BuildRecord {
  std::string model_file;  // Without its folder.
  std::string model_sha256;
  std::map<std::string, std::string> options;  // Those that the user gave, without paths.
  bool synthetic_calibration = false;
  int64_t calibration_frames = 0;
  int64_t sqnr_frames = 0;
  bool held_out = false;  // Calibration did not see the frames of the figures.
  std::vector<OutputFigure> outputs;
  AccuracyVerdict verdict;
  std::optional<Widening> widening;
  bool own_scales = false;  // The model's scales settled every range.
  KeptWeights kept_weights;
  // For each layer of the integer graph.
  std::vector<double> layer_sqnr_db;
  std::vector<Range> weight_scales;
  std::optional<DoubledDesign> doubled;    // If the design has one clock, and its board could double it.
  std::vector<SpeedOption> speed_options;  // Those that would gain most.

  bool has_scales() const {
    return calibration_frames > 0;
  }  // Otherwise they are arbitrary, and no SQNR is known.
};

inline int64_t macs_per_cycle(const Hardware& hardware) {
  return hardware.pixels * hardware.weight_row_bytes();
}

inline double frames_per_second(const CompiledDesign& design, int64_t cycles) {
  return design.board.clock_mhz * 1e6 / static_cast<double>(cycles);
}

inline double speedup(const CompiledDesign& design, const SpeedOption& option) {
  return option.clock_mhz * 1e6 / static_cast<double>(option.estimated_cycles) /
         frames_per_second(design, design.program.estimated_cycles);
}

// The fraction of the array's multiply-accumulates that the model needs.
inline double mac_use(const CompiledDesign& design, int64_t cycles) {
  return static_cast<double>(design.program.macs) /
         static_cast<double>(cycles * macs_per_cycle(design.hardware));
}

// A file's path within the design folder, and its bytes.
using DesignFiles = std::map<std::string, std::string>;

namespace design_path {
constexpr const char* manifest = "manifest.json";
constexpr const char* hardware = "hardware.yaml";
constexpr const char* parameters = "parameters.bin";
constexpr const char* float_graph = "model/float.msgpack";
constexpr const char* integer_graph = "model/integer.msgpack";
constexpr const char* plan = "model/plan.msgpack";
constexpr const char* origin = "model/origin.msgpack";
constexpr const char* verilog = "ip/hdl";
constexpr const char* report = "report.json";
constexpr const char* report_page = "report.html";
constexpr const char* synthesis = "synth.json";
constexpr const char* simulation = "out/sim.json";
constexpr const char* journal =
    ".unfinished-build.json";  // Lists the tool's files while there is no manifest.
}  // namespace design_path

}  // namespace nngen
