#include "api/stage_options.h"

#include <fmt/format.h>

#include <cmath>

#include "base/error.h"
#include "base/shapes.h"
#include "io/names.h"

namespace nngen {
namespace {

constexpr double default_min_sqnr_db = 25;

std::string precision_name(const Options& options) {
  return options.precision.value_or(options.min_sqnr            ? "auto"
                                    : options.calibrate.empty() ? "int8"
                                                                : "balanced");
}

const std::map<std::string, bool Optimisations::*>& optimisation_switches() {
  static const std::map<std::string, bool Optimisations::*> switches = {
      {"keep-on-chip", &Optimisations::keep_on_chip},
      {"concat-in-place", &Optimisations::concat_in_place},
      {"fuse-pools", &Optimisations::fuse_pools},
      {"split-pools", &Optimisations::split_pools},
      {"fold-kernel-rows", &Optimisations::fold_kernel_rows},
      {"row-operations", &Optimisations::row_operations},
      {"array-shuffles", &Optimisations::array_shuffles},
      {"stacks", &Optimisations::stacks},
      {"widen-convs", &Optimisations::widen_convs},
      {"wide-epilogue", &Optimisations::wide_epilogue},
      {"weight-offsets", &Optimisations::weight_offsets},
      {"pack-weights", &Optimisations::pack_weights},
      {"bands", &Optimisations::bands},
      {"overlap", &Optimisations::overlap}};
  return switches;
}

std::optional<Precision> precision_named(const std::string& name) {
  const auto* found = std::ranges::find(precision_names, name);
  if (found == precision_names.end()) return std::nullopt;
  return static_cast<Precision>(found - precision_names.begin());
}

std::string ip_name(const Options& options, const std::filesystem::path& model_file) {
  if (!options.name) return safe_identifier(model_file.stem().string());
  std::string safe = safe_identifier(*options.name);
  if (safe != *options.name) {
    refuse("`name` '{}' is not a usable identifier in Verilog, VHDL and C; try `name={}`", *options.name,
           safe);
  }
  return safe;
}

}  // namespace

Board chosen_board(const Options& options) {
  if (const int width = options.axi_width.value_or(128); width != 32 && width != 64 && width != 128)
    refuse("`axi_width` takes 32, 64 or 128, not {}", width);
  if (options.max_bram.value_or(0) < 0) refuse("`max_bram` cannot be negative");
  Board board = load_board(options.board);
  board.axi_width = options.axi_width.value_or(board.axi_width);
  if (options.max_bram) board.budget.bram36 = std::min<double>(board.budget.bram36, *options.max_bram);
  return options.clock ? with_clock(board, *options.clock) : board;
}

ImportOptions import_options(const Options& options) {
  for (const auto& [name, shape] : options.input_shape) {
    if (std::ranges::any_of(shape, [](int64_t size) { return size <= 0; }))
      refuse("`input_shape` takes sizes above 0, not {}", shape_text(shape));
  }
  if (options.no_host && !options.host.empty())
    refuse("`host` and `no_host` contradict each other; leave one out");
  return {options.input_shape, options.outputs, options.weights, options.host};
}

ImageOptions image_options(const Options& options) {
  if (!options.layout.empty() && options.layout != "nchw" && options.layout != "nhwc")
    refuse("`layout` takes nchw or nhwc, not '{}'", options.layout);
  return {options.mean, options.std, options.bgr, options.letterbox, options.layout};
}

AccuracyGoal accuracy_goal(const Options& options) {
  if (!std::isfinite(options.min_sqnr.value_or(0)))
    refuse("`min_sqnr` takes a number of decibels, such as 25");
  NodePrecisions nodes;
  for (const auto& [node, name] : options.node_precisions) {
    const std::optional<Precision> precision = precision_named(name);
    if (!precision) refuse("the precision of node '{}' is w4a8, int8, w8a16 or int16, not '{}'", node, name);
    nodes[node] = *precision;
  }
  const std::string name = precision_name(options);
  if (name == "balanced") return {Precision::int8, WidthSearch::balanced, options.min_sqnr, nodes};
  if (name == "auto")
    return {Precision::int8, WidthSearch::until_goal, options.min_sqnr.value_or(default_min_sqnr_db), nodes};
  if (name == "w4a8") return {Precision::int8, WidthSearch::none, options.min_sqnr, nodes, true};
  const std::optional<Precision> precision = precision_named(name);
  if (!precision) refuse("`precision` takes balanced, w4a8, int8, w8a16, int16 or auto, not '{}'", name);
  return {*precision, WidthSearch::none, options.min_sqnr, nodes};
}

LoweringOptions lowering_options(const Options& options, const std::filesystem::path& model_file) {
  LoweringOptions lowering{.name = ip_name(options, model_file),
                           .double_clock = options.double_clock,
                           .all_units = options.all_units};
  lowering.axi_ports = options.axi_ports.value_or(1);
  if (lowering.axi_ports != 1 && lowering.axi_ports != 2)
    refuse("`axi_ports` takes 1 or 2, not {}", lowering.axi_ports);
  if (const auto& array = options.array) lowering.array = {(*array)[0], (*array)[1], (*array)[2]};
  lowering.fast_enough = options.fast_enough.value_or(default_fast_enough);
  if (lowering.fast_enough < 0) refuse("`fast_enough` takes 0 or more cycles, not {}", lowering.fast_enough);
  for (const std::string& name : options.disable) {
    const auto found = optimisation_switches().find(name);
    if (found == optimisation_switches().end())
      refuse("`disable` does not know '{}'; it takes {}", name, fmt::join(optimisation_names(), ", "));
    lowering.optimisations.*found->second = false;
  }
  return lowering;
}

void check_options(const Options& options) {
  if (!options.board.empty()) chosen_board(options);
  import_options(options);
  image_options(options);
  accuracy_goal(options);
  lowering_options(options);
}

std::map<std::string, std::string> recorded_options(const Options& options) {
  const auto joined = [](const auto& items) { return fmt::format("{}", fmt::join(items, ",")); };
  const auto given = [](const auto& value) { return value ? fmt::to_string(*value) : std::string(); };
  std::vector<std::string> shapes;
  shapes.reserve(options.input_shape.size());
  for (const auto& [name, shape] : options.input_shape)
    shapes.push_back(name + (name.empty() ? "" : "=") + shape_text(shape));
  std::map<std::string, std::string> recorded = {
      {"precision", precision_name(options)},
      {"min-sqnr", given(options.min_sqnr)},
      {"mean", joined(options.mean)},
      {"std", joined(options.std)},
      {"bgr", options.bgr ? "true" : ""},
      {"letterbox", options.letterbox ? "true" : ""},
      {"layout", options.layout},
      {"host", joined(options.host)},
      {"no-host", options.no_host ? "true" : ""},
      {"decoder", options.decoder},
      {"input-shape", joined(shapes)},
      {"outputs", joined(options.outputs)},
      {"disable", joined(options.disable)},
      {"array", options.array ? shape_text({options.array->begin(), options.array->end()}) : ""},
      {"name", given(options.name)},
      {"axi-ports", given(options.axi_ports)},
      {"axi-width", given(options.axi_width)},
      {"clock", given(options.clock)},
      {"max-bram", given(options.max_bram)},
      {"fast-enough", given(options.fast_enough)},
      {"double-clock", options.double_clock ? "true" : ""},
      {"all-units", options.all_units ? "true" : ""},
      {"weights", options.weights.filename().string()},
      {"hardware", options.hardware.filename().string()}};
  for (const auto& [node, precision] : options.node_precisions) {
    recorded["nodes." + node + ".precision"] = precision;
  }
  std::erase_if(recorded, [](const auto& option) { return option.second.empty(); });
  return recorded;
}

std::vector<std::string> optimisation_names() {
  std::vector<std::string> names;
  for (const auto& entry : optimisation_switches()) names.push_back(entry.first);
  return names;
}

}  // namespace nngen
