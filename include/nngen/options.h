#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "nngen/data.h"

namespace nngen {

// Each means what the option of `nngen-cpp build` with its name means.
struct Options {
  std::string board;  // A built-in board's name, or the path of a board file.
  Data calibrate;
  std::optional<std::string> precision;
  std::optional<double> min_sqnr;
  std::map<std::string, std::string> node_precisions;  // By the model's own node names.

  std::vector<float> mean, std;
  bool bgr = false, letterbox = false;
  std::string layout;

  std::filesystem::path weights;
  std::map<std::string, Shape> input_shape;  // The empty name stands for a model's only input.
  std::vector<std::string> outputs;

  std::optional<std::array<int, 3>> array;
  std::optional<int> max_bram, axi_width, axi_ports;
  std::optional<int64_t> fast_enough;  // In cycles; 24,000 unless given.
  std::optional<double> clock;
  std::optional<std::string> name;
  std::filesystem::path hardware;
  bool all_units = false;
  std::vector<std::string> disable;

  std::filesystem::path dump_stages;

  bool double_clock = false;
  std::string decoder;

  std::vector<std::string> host;
  bool no_host = false;
  HostAccess host_access;
};

// Refuses a senseless value without reading a model. The board may still be missing.
void check_options(const Options& options);

std::vector<std::string> optimisation_names();  // What `disable` takes.

// The library's texts write an option as `name` or `name=value`, with the backquotes. This puts each in the
// caller's own terms, such as a flag or a keyword.
using OptionSpelling = std::function<std::string(const std::string& name, const std::string& value)>;
std::string spell_options(std::string_view text, const OptionSpelling& spelling);

}  // namespace nngen
