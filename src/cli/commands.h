#pragma once

#include "nngen/compile.h"

// Each command takes its arguments as the user typed them, calls the library and prints. It throws
// nngen::Error.
namespace nngen {

struct BuildArguments {
  Options options;  // Those that need no parsing.
  std::string model, folder, config;
  std::vector<std::string> calibration, input_shapes;
  std::optional<std::string> array;
  bool verbose = false;
  bool as_json = false, sweep = false;  // Of `analyze`.
};

Options parsed_options(const BuildArguments& arguments);
Data data_at(const std::vector<std::string>& paths);

struct FrameArguments {
  std::string folder, output_folder;
  std::vector<std::string> inputs;
  HostAccess host;
};

struct RunArguments : FrameArguments {
  bool in_float = false, dump = false;
};

struct EvaluateArguments : FrameArguments {
  std::string labels;
  bool as_json = false;
};

struct SimArguments : FrameArguments {
  std::optional<uint32_t> stall_seed;
  std::string trace, export_folder;
};

struct SynthArguments {
  std::string folder;
  SynthesisOptions options;
};

void build_command(const BuildArguments& arguments);
void analyze_command(const BuildArguments& arguments);
void run_command(const RunArguments& arguments);
void evaluate_command(const EvaluateArguments& arguments);
void sim_command(const SimArguments& arguments);
void synth_command(const SynthArguments& arguments);
void listing_command(const std::string& folder);
void boards_command();
void example_command(const std::string& name, const std::string& file);

}  // namespace nngen
