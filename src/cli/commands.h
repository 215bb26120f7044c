#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "design/image_format.h"
#include "quantize/precision.h"

// Each command takes its arguments as the user typed them, and throws InputError or CheckError.
namespace nngen {

struct BuildArguments {
  std::string model, weights, board, folder, config, hardware;
  std::vector<std::string> calibration;
  ImageOptions image;
  std::optional<std::string> precision;
  std::optional<double> min_sqnr_db;
  NodePrecisions node_precisions;  // Only a config file has these.
  std::vector<std::string> input_shapes, outputs, disabled;
  std::optional<std::string> array, name;
  bool all_units = false;
  std::optional<int> axi_width, max_bram36;
  std::optional<double> clock_mhz;
  bool verbose = false;
  bool as_json = false, sweep = false;  // Of `analyze`.
};

struct RunArguments {
  std::string folder, output_folder;
  std::vector<std::string> inputs;
  bool in_float = false, dump = false;
};

struct SimArguments {
  std::string folder, output_folder;
  std::vector<std::string> inputs;
  std::optional<uint32_t> stall_seed;
  std::string trace, export_folder;
};

void build_command(const BuildArguments& arguments);
void analyze_command(const BuildArguments& arguments);
void run_command(const RunArguments& arguments);
void sim_command(const SimArguments& arguments);
void synth_command(const std::string& folder);
void listing_command(const std::string& folder);
void boards_command();
void example_command(const std::string& name, const std::string& file);

}  // namespace nngen
