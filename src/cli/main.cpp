#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/config_file.h"
#include "cli/console.h"
#include "cli/interruption.h"
#include "examples/examples.h"
#include "io/names.h"

namespace nngen {
namespace {

constexpr int exit_check_failed = 1;
constexpr int exit_input_refused = 2;

// Each use takes one word, so that the option never swallows a positional argument.
template <typename Item>
CLI::Option* add_repeated(CLI::App& command, const char* name, std::vector<Item>& items, const char* type,
                          const std::string& help) {
  return command.add_option(name, items, help)->type_name(type)->allow_extra_args(false);
}

void add_host_functions(CLI::App& command, HostAccess& access) {
  command
      .add_option("--host-functions", access.functions,
                  "A Python file whose dict host_functions replaces host parts or nodes")
      ->type_name("FILE");
}

void add_host_options(CLI::App& command, Options& options) {
  add_repeated(command, "--host", options.host, "A,B", "Run these nodes on the host too")->delimiter(',');
  command.add_flag("--no-host", options.no_host, "Refuse a model that needs the host");
  add_host_functions(command, options.host_access);
}

void add_data_options(CLI::App& command, BuildArguments& arguments) {
  Options& options = arguments.options;
  add_repeated(command, "--calibrate", arguments.calibration, "[NAME=]PATH",
               "Calibration data: a folder of images, an image or a .npy (default: synthetic)");
  add_repeated(command, "--mean", options.mean, "A[,B,C]", "Images become (pixel - mean) / std (default: 0)")
      ->delimiter(',');
  add_repeated(command, "--std", options.std, "A[,B,C]", "With pixels in 0..255 (default: 255)")
      ->delimiter(',');
  command.add_flag("--bgr", options.bgr, "The model takes blue, green, red");
  command.add_flag("--letterbox", options.letterbox, "Keep an image's proportions, and pad it with 114");
  command.add_option("--layout", options.layout, "Of image inputs (default: inferred)")
      ->check(CLI::IsMember({"nchw", "nhwc"}));
  command
      .add_option("--decoder", options.decoder,
                  "How the drivers read a detector's outputs (default: inferred)")
      ->type_name("NAME");
}

void add_design_options(CLI::App& command, BuildArguments& arguments) {
  Options& options = arguments.options;
  command
      .add_option("--precision", options.precision,
                  "Operand widths (default: balanced with --calibrate, else int8)")
      ->type_name("balanced|w4a8|int8|w8a16|int16|auto");
  command
      .add_option("--min-sqnr", options.min_sqnr,
                  "What each output must reach; auto widens operands for it (default: 25)")
      ->type_name("DB");
  command.add_option("--weights", options.weights, "Of a Darknet model (default: beside the .cfg)")
      ->type_name("FILE");
  add_repeated(command, "--input-shape", arguments.input_shapes, "[NAME=]1x3xHxW", "Fix dynamic dimensions");
  add_repeated(command, "--outputs", options.outputs, "A,B", "Cut the graph at these tensors")
      ->delimiter(',');
  command.add_option("--array", arguments.array, "The MAC array: pixels x inputs x outputs")
      ->type_name("PxIxO");
  command.add_option("--max-bram", options.max_bram, "Take at most this many BRAM36")
      ->type_name("N")
      ->check(CLI::Range(0, 100000).description(""));
  command
      .add_option("--fast-enough", options.fast_enough,
                  "Below this, take a smaller design, not a faster one (default: 24000)")
      ->type_name("CYCLES");
  command.add_option("--axi-ports", options.axi_ports, "AXI masters: 1 or 2");
  command.add_option("--axi-width", options.axi_width, "Data bits of the AXI master")
      ->check(CLI::IsMember({32, 64, 128}));
  command.add_option("--clock", options.clock, "In place of the board's clock")->type_name("MHZ");
  command.add_flag("--double-clock", options.double_clock, "Run the DSPs on a second clock, twice as fast");
  command.add_option("--name", options.name, "Of the IP (default: from the model's file)")->type_name("NAME");
  command
      .add_option("--hardware", options.hardware, "Compile for this hardware.yaml, and keep its bitstream")
      ->type_name("FILE");
  command.add_flag("--all-units", options.all_units, "Hardware for any model: every unit, as large as fits");
  add_repeated(command, "--disable", options.disable, "A,B",
               fmt::format("Switch off: {}", fmt::join(optimisation_names(), ", ")))
      ->delimiter(',');
}

// Adds a command with arguments of its own, which live as long as it does.
template <typename Arguments, typename Run>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& app, const char* name, const char* help, Run run) {
  const auto arguments = std::make_shared<Arguments>();
  return {*app.add_subcommand(name, help)->callback([=] { run(*arguments); }), *arguments};
}

void add_design_folder(CLI::App& command, std::string& folder) {
  command.add_option("design", folder, "A folder that `build` wrote")->type_name("DIR")->required();
}

CLI::Option* add_input_options(CLI::App& command, FrameArguments& arguments) {
  add_design_folder(command, arguments.folder);
  add_host_functions(command, arguments.host);
  return add_repeated(command, "--input", arguments.inputs, "[NAME=]PATH",
                      "An image, a folder of images or a .npy");
}

CLI::Option* add_frame_options(CLI::App& command, FrameArguments& arguments) {
  command.add_option("-o,--output", arguments.output_folder, "Folder for the results (default: DIR/out)")
      ->type_name("OUT");
  return add_input_options(command, arguments);
}

std::pair<CLI::App&, BuildArguments&> add_model_command(CLI::App& app, const char* name, const char* help,
                                                        void (*run)(const BuildArguments&)) {
  CLI::App& command = *app.add_subcommand(name, help);
  const auto arguments = std::make_shared<BuildArguments>();
  command
      .add_option("model", arguments->model,
                  "An .onnx, .tflite or Darknet .cfg file; or a design folder, to give it another --clock")
      ->type_name("FILE")
      ->required();
  command.add_option("--board", arguments->options.board, "A name from `boards`, or a YAML file")
      ->type_name("NAME|FILE");
  add_data_options(command, *arguments);
  add_design_options(command, *arguments);
  add_host_options(command, arguments->options);
  command.add_option("--config", arguments->config, "These options in YAML, and overrides for single nodes")
      ->type_name("FILE");
  command
      .add_option("--dump-stages", arguments->options.dump_stages, "Write each stage of the compiler as text")
      ->type_name("DIR");
  command.add_flag("-v,--verbose", arguments->verbose,
                   "Also print the schedule, RAMs, registers and memory map");
  command.callback([&command, arguments, run] {
    if (!arguments->config.empty()) apply_config_file(command, *arguments);
    run(*arguments);
  });
  return {command, *arguments};
}

void add_build(CLI::App& app) {
  auto [command, arguments] =
      add_model_command(app, "build", "Compile a model into a design folder", build_command);
  command.add_option("-o,--output", arguments.folder, "The design folder (default: the model's name)")
      ->type_name("DIR");
  command.footer(
      "Examples:\n"
      "  nngen-cpp build model.onnx --board ultra96 --calibrate photos/ -o design\n"
      "  nngen-cpp build other.tflite --board ultra96 --hardware design/hardware.yaml");
}

void add_analyze(CLI::App& app) {
  auto [command, arguments] = add_model_command(
      app, "analyze", "Say whether a model fits and how fast it runs; writes nothing", analyze_command);
  command.add_flag("--json", arguments.as_json, "Print the text of report.json");
  command.add_flag("--sweep", arguments.sweep, "Show what speed each amount of DSP and RAM buys");
  command.footer(
      "Examples:\n"
      "  nngen-cpp analyze model.onnx --board ultra96\n"
      "  nngen-cpp analyze model.onnx --board kv260 --sweep");
}

void add_run(CLI::App& app) {
  auto [command, arguments] =
      add_command<RunArguments>(app, "run", "Run a design's integer reference", run_command);
  add_frame_options(command, arguments)->required();
  command.add_flag("--float", arguments.in_float, "Run the imported float model instead");
  command.add_flag("--dump", arguments.dump, "Also write every intermediate tensor, to OUT/tensors");
  command.footer("Example:\n  nngen-cpp run design --input cat.png --dump");
}

void add_evaluate(CLI::App& app) {
  auto [command, arguments] = add_command<EvaluateArguments>(
      app, "evaluate", "Compare a design with the float model, on data that calibration did not see",
      evaluate_command);
  add_input_options(command, arguments)->required();
  command
      .add_option("--labels", arguments.labels, "A .npy of class numbers (default: from class subfolders)")
      ->type_name("FILE");
  command.add_flag("--json", arguments.as_json, "Print the figures as JSON");
  command.footer("Example:\n  nngen-cpp evaluate design --input validation/");
}

void add_sim(CLI::App& app) {
  auto [command, arguments] = add_command<SimArguments>(
      app, "sim", "Run a design's Verilog in Verilator, against the integer reference", sim_command);
  add_frame_options(command, arguments);
  command.add_option("--stall-seed", arguments.stall_seed, "Stall the bus at random, from this seed")
      ->type_name("N");
  command.add_option("--trace", arguments.trace, "Write a waveform")->type_name("FILE");
  command.add_option("--export", arguments.export_folder, "Also write a testbench for any Verilog simulator")
      ->type_name("DIR");
  command.footer(
      "Without --input, the frame is seeded and random.\n\nExample:\n  nngen-cpp sim design --input cat.png "
      "--trace wave.fst");
}

void add_synth(CLI::App& app) {
  auto [command, arguments] = add_command<SynthArguments>(
      app, "synth", "Count a design's resources with Yosys, and check its clocking", synth_command);
  add_design_folder(command, arguments.folder);
  command.add_flag("--timing", arguments.options.timing, "Also add up the cell delays of the worst path");
  command.footer("Example:\n  nngen-cpp synth design --timing");
}

void add_listing(CLI::App& app) {
  auto [command, folder] =
      add_command<std::string>(app, "commands", "List a design's commands as text", listing_command);
  add_design_folder(command, folder);
  command.footer("Example:\n  nngen-cpp commands design | less");
}

void add_example(CLI::App& app) {
  struct Arguments {
    std::string name, file;
  };
  auto [command, arguments] =
      add_command<Arguments>(app, "example", "Write a built-in, untrained network as ONNX",
                             [](const Arguments& given) { example_command(given.name, given.file); });
  command.add_option("name", arguments.name, fmt::format("{}", fmt::join(example_names(), ", ")))->required();
  command.add_option("-o,--output", arguments.file, "The file to write (default: NAME.onnx)")
      ->type_name("FILE");
}

// For the first word that the command did not know, if a name is near it.
std::string misspelling(CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::App* each : command.get_subcommands({})) names.push_back(each->get_name());
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  for (const std::string& word : command.remaining()) {
    const std::string typed = word.substr(0, word.find('='));
    if (const std::string hint = near_miss(typed, names); !hint.empty())
      return fmt::format("'{}' is unknown{}", typed, hint);
  }
  return "";
}

void run_command_line(int argc, char** argv) {
  CLI::App app("Turns a neural network into an FPGA accelerator.", "nngen-cpp");
  app.set_version_flag("--version", "nngen-cpp " + version());
  app.require_subcommand(0, 1);
  add_build(app);
  add_analyze(app);
  add_run(app);
  add_evaluate(app);
  add_sim(app);
  add_synth(app);
  add_listing(app);
  app.add_subcommand("boards", "List the built-in boards")->callback(boards_command);
  add_example(app);
  app.footer(
      "Example:\n"
      "  nngen-cpp example tiny-cnn\n"
      "  nngen-cpp build tiny-cnn.onnx --board ultra96 -o design\n"
      "  nngen-cpp sim design");
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) refuse("give a command\n\n{}", app.help());
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    if (const std::string hint = misspelling(commands.empty() ? app : *commands[0]); !hint.empty())
      refuse("{}", hint);
    refuse("{}; see `nngen-cpp {}--help`", error.what(),
           commands.empty() ? "" : commands[0]->get_name() + " ");
  }
}

int fail(int status, const std::string& message) {
  yield_to_interruption();
  print_error(message);
  return status;
}

}  // namespace
}  // namespace nngen

int main(int argc, char** argv) {
  using namespace nngen;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes then gives the message of a full disk.
  try {
    take_over_threads();
    tidy_up_on_interruption();
    run_command_line(argc, argv);
    yield_to_interruption();
    return 0;
  } catch (const InputError& error) {
    return fail(exit_input_refused, error.what());
  } catch (const CheckError& error) {
    return fail(exit_check_failed, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(exit_input_refused,
                fmt::format("cannot use '{}': {}", error.path1().string(), error.code().message()));
  } catch (const std::bad_alloc&) {
    return fail(exit_input_refused, "out of memory; use a smaller input shape or fewer frames");
  } catch (const std::exception& error) {
    return fail(exit_check_failed,
                fmt::format("a fault in nngen-cpp itself; please report it: {}", error.what()));
  }
}
