#include "cli/config_file.h"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/error.h"
#include "io/files.h"
#include "io/yaml.h"
#include "quantize/layers/precision.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

constexpr int config_format = 1;

// Options say by their type names, which --help shows, whether they take a path.
std::string with_path_from(const fs::path& folder, const std::string& type, const std::string& value) {
  if (type == "[NAME=]PATH" && !fs::exists(folder / value)) {
    const size_t start = value.find('=') + 1;
    return value.substr(0, start) + (folder / value.substr(start)).string();
  }
  const bool is_path = type == "[NAME=]PATH" || type == "FILE" || type == "DIR" ||
                       (type == "NAME|FILE" && fs::is_regular_file(folder / value));
  return is_path ? (folder / value).string() : value;
}

void apply_option(const YamlMap& config, const std::string& key, CLI::Option& option,
                  const BuildArguments& arguments) {
  const std::vector<std::string> values = option.get_expected_max() == 0
                                              ? std::vector<std::string>{config.flag(key) ? "true" : "false"}
                                              : config.texts(key);
  try {
    for (const std::string& value : values) {
      option.add_result(
          with_path_from(fs::path(arguments.config).parent_path(), option.get_type_name(), value));
    }
    if (!values.empty()) option.run_callback();
    parsed_options(arguments);
  } catch (const CLI::Error& error) {
    config.refuse_key(key, error.what());
  } catch (const InputError& error) {
    config.refuse_key(key, error.what());
  }
}

std::map<std::string, std::string> read_nodes(const YamlMap& nodes) {
  std::map<std::string, std::string> precisions;
  for (const std::string& name : nodes.keys()) {
    precisions[name] = precision_names.at(
        nodes.map(name, {"precision"}).choice("precision", {precision_names.begin(), precision_names.end()}));
  }
  return precisions;
}

}  // namespace

void apply_config_file(CLI::App& command, BuildArguments& arguments) {
  parsed_options(arguments);  // So that the file is not blamed for the command line.
  std::map<std::string, CLI::Option*> options;
  YamlMap::Names keys{"format", "nodes",
                      "output"};  // `analyze` takes the file of a build, and writes nothing.
  for (CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (name == "help" || name == "config") continue;
      options[name] = option;
      if (name != "output") keys.push_back(name);
    }
  }
  const YamlMap config = YamlMap::parse(read_file(arguments.config), arguments.config, keys);
  if (config.has("format")) config.require_format(config_format);
  if (config.has("nodes")) arguments.options.node_precisions = read_nodes(config.map("nodes"));
  for (const auto& [key, option] : options) {
    if (config.has(key) && option->count() == 0) apply_option(config, key, *option, arguments);
  }
}

}  // namespace nngen
