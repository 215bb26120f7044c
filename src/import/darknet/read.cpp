#include "import/darknet/read.h"

#include <cmath>
#include <set>

#include "base/error.h"
#include "graph/shape_rules.h"
#include "import/darknet/sections.h"

namespace nngen::darknet_import {
namespace {

bool leaves_inference_alone(const std::string& key, const std::string& value) {
  static const std::set<std::string> training{
      "angle",  "assisted_excitation", "burnin_update", "clip",          "dont_update",
      "dot",    "grad_centr",          "learning_rate", "noloss",        "onlyforward",
      "smooth", "stopbackward",        "stream",        "train_only_bn", "wait_stream"};
  static const std::set<std::string> switches{"antialiasing", "bin_output",    "binary",
                                              "coordconv",    "dontload",      "dontloadscales",
                                              "flipped",      "maxpool_depth", "maxpool_zero_nonmax",
                                              "reverse",      "rotate",        "spatial",
                                              "stretch",      "stretch_sway",  "sway",
                                              "xnor"};
  return training.contains(key) || (switches.contains(key) && value == "0") ||
         (key.starts_with("weights_") && value == "none");
}

bool is_head(const std::string& type) {
  return type == "yolo" || type == "Gaussian_yolo" || type == "region";
}

class NetworkReader {
 public:
  explicit NetworkReader(std::string_view weights) : net_{.weights = WeightsFile(weights)} {}

  // The other keys of [net] concern training.
  void read_input(ConfigSection& section) {
    net_.input = {net_.writer.unique_name("images"), section.integer("channels", 0, 1),
                  section.integer("height", 0, 1), section.integer("width", 0, 1)};
    const SectionOutput& x = net_.input;
    const Shape shape{1, x.channels, x.height, x.width};
    check_tensor_shape(shape);
    net_.writer.model.inputs.push_back({x.tensor, ElementType::float32, shape});
  }

  void read_section(ConfigSection& section) {
    std::string name = net_.writer.unique_name(fmt::format("{}_{}", section.type, net_.layers.size()));
    net_.writer.begin_operator(name);
    SectionOutput result = translate(section, name);
    if (result.head) {
      const double stride = static_cast<double>(net_.input.width) / result.width;
      name = net_.writer.unique_name(fmt::format("head{}", std::lround(stride)));
    }
    net_.writer.define(name, result.tensor);
    result.tensor = name;
    if (is_head(section.type)) net_.writer.model.outputs.push_back({.name = name, .head = result.head});
    net_.layers.push_back(result);
  }

  onnx_import::ParsedModel finish() && {
    net_.weights.refuse_if_short();
    if (!is_lost_) net_.weights.refuse_if_long();
    onnx_import::ParsedModel& model = net_.writer.model;
    if (model.outputs.empty()) model.outputs.push_back({net_.previous().tensor});
    return std::move(model);
  }

 private:
  SectionOutput translate(ConfigSection& section, const std::string& name) {
    const std::string type = "[" + section.type + "]";
    const auto translator = section_translators().find(section.type);
    if (translator == section_translators().end()) return unsupported(section, type);
    if (is_lost_) return behind_unsupported();
    try {
      SectionOutput result = translator->second(net_, section);
      for (const auto& [key, value] : section.unread) {
        if (!leaves_inference_alone(key, value)) throw UnsupportedUse{fmt::format("{}={}", key, value)};
      }
      check_tensor_shape({result.channels, result.height, result.width});
      return result;
    } catch (const UnsupportedUse& use) {
      return unsupported(section, type + " with " + use.what);
    } catch (const InputError& error) {
      refuse("line {}, layer '{}': {}", section.line, name, error.what());
    }
  }

  // A node of a type that no converter has, which is reported together with any others.
  SectionOutput unsupported(const ConfigSection& section, const std::string& type) {
    SectionOutput result = net_.layers.empty() ? net_.input : net_.layers.back();
    result.tensor = net_.writer.node(type, {result.tensor});
    result.head.reset();
    is_lost_ |= !is_head(section.type);
    return result;
  }

  SectionOutput behind_unsupported() { return {net_.layers.back().tensor}; }

  DarknetNetwork net_;
  bool is_lost_ = false;  // An unsupported layer may own weights, so later layers cannot find theirs.
};

}  // namespace

onnx_import::ParsedModel read_model(const std::string& config, std::string_view weights,
                                    ImportBudget budget) {
  std::vector<ConfigSection> sections = parse_config(config);
  if (sections.size() < 2 || (sections[0].type != "net" && sections[0].type != "network"))
    refuse("a Darknet .cfg file starts with [net], and has layers after it");
  NetworkReader reader(weights);
  reader.read_input(sections[0]);
  for (size_t i = 1; i < sections.size(); ++i) reader.read_section(sections[i]);
  onnx_import::ParsedModel model = std::move(reader).finish();
  budget.allow_for_file(std::ssize(config) + std::ssize(weights));
  model.budget = budget;
  return model;
}

}  // namespace nngen::darknet_import
