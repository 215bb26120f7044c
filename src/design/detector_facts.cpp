#include "design/detector_facts.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "base/metadata_keys.h"

namespace nngen {
namespace {

// Exporters write JSON or Python's literals, and YAML reads both. It lacks only JSON's surrogate pairs.
YAML::Node literal_value(const std::string& text) {
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth < 8; };
  const auto json = nlohmann::json::parse(text, shallow, false);
  return YAML::Load(json.is_discarded() ? text : json.dump());
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::vector<std::string> class_names_in(const YAML::Node& node) {
  if (node.IsSequence()) return node.as<std::vector<std::string>>();
  std::vector<std::string> names;
  for (const auto& [label, name] : node.as<std::map<int64_t, std::string>>()) {
    if (label != std::ssize(names)) throw YAML::BadConversion(node.Mark());
    names.push_back(name);
  }
  return names;
}

bool is_label_file(const std::string& name) {
  return boost::icontains(name, "label") || boost::icontains(name, "class") ||
         boost::icontains(name, "names");
}

// A blank line between names stands for a class without one.
std::vector<std::string> label_file_names(std::string_view text) {
  std::vector<std::string> names;
  boost::split(names, without_byte_order_mark(text), boost::is_any_of("\n"));
  for (std::string& name : names) boost::trim(name);
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

void read_detector_fact(const std::string& key, const YAML::Node& value, DetectorFacts& facts) {
  if (key == "task") facts.task = value.as<std::string>();
  if (key == "head") facts.is_rt_detr = value.as<std::string>() == "RTDETRDecoder";
  if (key == "end2end") facts.end_to_end = value.as<bool>();
  if (key == "args") facts.ends_in_nms = value["nms"].as<bool>(false);
  if (key == "kpt_shape") facts.keypoints = value.as<Shape>();
  if (key == "names") facts.names = class_names_in(value);
}

}  // namespace

DetectorFacts read_detector_facts(const Metadata& metadata, const Diagnostics& diagnostics) {
  static const std::vector<std::string> keys{"task", "head", "end2end", "args", "kpt_shape", "names"};
  DetectorFacts facts;
  for (const auto& [key, text] : metadata) {
    try {
      if (key == metadata_key::ssd_postprocess) facts.ssd_postprocess = text;
      if (std::ranges::count(keys, key) > 0) read_detector_fact(key, literal_value(text), facts);
      if (!key.starts_with(metadata_key::attached_file)) continue;
      if (without_byte_order_mark(text).starts_with('{')) {
        const YAML::Node all = literal_value(text);
        for (const std::string& inner : keys) {
          if (all[inner]) read_detector_fact(inner, all[inner], facts);
        }
      } else if (key.ends_with(".txt") && facts.names.empty() && is_label_file(key)) {
        facts.names = label_file_names(text);
      }
    } catch (const YAML::Exception&) {
      diagnostics.warn(fmt::format("the model's metadata '{}' cannot be read, and is passed over", key));
    }
  }
  return facts;
}

}  // namespace nngen
