#include "cli/build_options.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/error.h"
#include "io/names.h"

namespace nngen {
namespace {

constexpr double default_min_sqnr_db = 25;

std::string precision_name(const BuildArguments& arguments) {
  return arguments.precision.value_or(arguments.min_sqnr_db ? "auto" : "int8");
}

const std::map<std::string, bool Optimisations::*>& optimisation_switches() {
  static const std::map<std::string, bool Optimisations::*> switches = {
      {"keep-on-chip", &Optimisations::keep_on_chip},
      {"concat-in-place", &Optimisations::concat_in_place},
      {"fuse-pools", &Optimisations::fuse_pools},
      {"split-pools", &Optimisations::split_pools},
      {"fold-kernel-rows", &Optimisations::fold_kernel_rows},
      {"overlap", &Optimisations::overlap}};
  return switches;
}

// "1x3x416x416"; empty if the text is not of that kind.
Shape parse_sizes(std::string_view text) {
  Shape sizes;
  for (const char *next = text.data(), *last = next + text.size();;) {
    int size = 0;
    const auto [end, error] = std::from_chars(next, last, size);
    if (error != std::errc{} || size <= 0 || (end != last && *end != 'x')) return {};
    sizes.push_back(size);
    if (end == last) return sizes;
    next = end + 1;
  }
}

ArrayShape parse_array(const std::string& text) {
  const Shape sizes = parse_sizes(text);
  if (sizes.size() != 3) refuse("--array takes PIXELSxINPUTSxOUTPUTS, such as 2x16x16, not '{}'", text);
  return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
}

std::string ip_name(const BuildArguments& arguments) {
  if (!arguments.name) return safe_identifier(std::filesystem::path(arguments.model).stem().string());
  std::string safe = safe_identifier(*arguments.name);
  if (safe != *arguments.name) {
    refuse("--name '{}' is not a usable identifier in Verilog, VHDL and C; try --name {}", *arguments.name,
           safe);
  }
  return safe;
}

}  // namespace

Board chosen_board(const BuildArguments& arguments) {
  Board board = load_board(arguments.board);
  board.axi_width = arguments.axi_width.value_or(board.axi_width);
  if (arguments.max_bram36)
    board.budget.bram36 = std::min<double>(board.budget.bram36, *arguments.max_bram36);
  return arguments.clock_mhz ? with_clock(board, *arguments.clock_mhz) : board;
}

ImportOptions import_options(const BuildArguments& arguments) {
  ImportOptions options{.outputs = arguments.outputs, .weights = arguments.weights};
  for (const std::string& text : arguments.input_shapes) {
    const size_t equals = text.rfind('=');
    const bool is_named = equals != std::string::npos;
    const Shape shape = parse_sizes(is_named ? text.substr(equals + 1) : text);
    if (shape.empty()) refuse("--input-shape takes [NAME=]SIZES, such as 1x3x416x416, not '{}'", text);
    if (!options.input_shapes.emplace(is_named ? text.substr(0, equals) : "", shape).second) {
      refuse("--input-shape {} gives an input a second shape; give NAME=SIZES once for each input", text);
    }
  }
  return options;
}

AccuracyGoal accuracy_goal(const BuildArguments& arguments) {
  if (!std::isfinite(arguments.min_sqnr_db.value_or(0)))
    refuse("--min-sqnr takes a number of decibels, such as 25");
  const std::string name = precision_name(arguments);
  if (name == "auto") return {Precision::int8, true, arguments.min_sqnr_db.value_or(default_min_sqnr_db)};
  const auto* found = std::ranges::find(precision_names, name);
  if (found == precision_names.end()) refuse("--precision takes int8, w8a16, int16 or auto, not '{}'", name);
  return {static_cast<Precision>(found - precision_names.begin()), false, arguments.min_sqnr_db};
}

CompileOptions compile_options(const BuildArguments& arguments) {
  CompileOptions options{.name = ip_name(arguments), .all_units = arguments.all_units};
  if (arguments.array) options.array = parse_array(*arguments.array);
  for (const std::string& name : arguments.disabled) {
    const auto found = optimisation_switches().find(name);
    if (found == optimisation_switches().end()) {
      refuse("--disable does not know '{}'; it takes {}", name, optimisation_names());
    }
    options.optimisations.*found->second = false;
  }
  return options;
}

void check_arguments(const BuildArguments& arguments) {
  if (!arguments.board.empty()) chosen_board(arguments);
  import_options(arguments);
  accuracy_goal(arguments);
  compile_options(arguments);
}

std::map<std::string, std::string> recorded_options(const BuildArguments& arguments) {
  const auto joined = [](const auto& items) { return fmt::format("{}", fmt::join(items, ",")); };
  const auto given = [](const auto& value) { return value ? fmt::to_string(*value) : std::string(); };
  std::map<std::string, std::string> options = {
      {"precision", precision_name(arguments)},
      {"min-sqnr", given(arguments.min_sqnr_db)},
      {"mean", joined(arguments.image.mean)},
      {"std", joined(arguments.image.deviation)},
      {"bgr", arguments.image.bgr ? "true" : ""},
      {"letterbox", arguments.image.letterbox ? "true" : ""},
      {"layout", arguments.image.layout},
      {"input-shape", joined(arguments.input_shapes)},
      {"outputs", joined(arguments.outputs)},
      {"disable", joined(arguments.disabled)},
      {"array", given(arguments.array)},
      {"name", given(arguments.name)},
      {"axi-width", given(arguments.axi_width)},
      {"clock", given(arguments.clock_mhz)},
      {"max-bram", given(arguments.max_bram36)},
      {"all-units", arguments.all_units ? "true" : ""},
      {"weights", std::filesystem::path(arguments.weights).filename().string()},
      {"hardware", std::filesystem::path(arguments.hardware).filename().string()}};
  for (const auto& [node, precision] : arguments.node_precisions) {
    options["nodes." + node + ".precision"] = precision_names.at(static_cast<size_t>(precision));
  }
  std::erase_if(options, [](const auto& option) { return option.second.empty(); });
  return options;
}

std::string optimisation_names() {
  std::string names;
  for (const auto& entry : optimisation_switches()) names += (names.empty() ? "" : ", ") + entry.first;
  return names;
}

}  // namespace nngen
