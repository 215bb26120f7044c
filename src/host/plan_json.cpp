#include "host/plan_json.h"

namespace nngen {

nlohmann::ordered_json host_entry(const std::vector<HostTensor>& tensors) {
  auto entries = nlohmann::ordered_json::array();
  for (const auto& [name, type, shape] : tensors)
    entries.push_back(
        {{"name", name}, {"type", type}, {"shape", shape ? nlohmann::ordered_json(*shape) : nullptr}});
  return entries;
}

nlohmann::ordered_json host_entry(const HostPart& part) {
  nlohmann::ordered_json entry{{"name", part.name},
                               {"file", part.file},
                               {"when", moment_names.at(static_cast<size_t>(part.when))},
                               {"opcode", part.opcode},
                               {"inputs", host_entry(part.inputs)},
                               {"outputs", host_entry(part.outputs)}};
  if (const auto& function = part.function) {
    entry["function"] = {{"node", part.nodes.at(0).name},
                         {"operator", part.nodes.at(0).type},
                         {"arguments", function->arguments},
                         {"results", function->results},
                         {"attributes", nlohmann::ordered_json::parse(function->attributes)},
                         {"constants", function->constants}};
  }
  return entry;
}

std::vector<HostTensor> host_tensors_of(const nlohmann::json& entries) {
  std::vector<HostTensor> tensors;
  for (const auto& entry : entries) {
    const auto& shape = entry.at("shape");
    tensors.push_back({entry.at("name"), entry.at("type"),
                       shape.is_null() ? std::nullopt : std::optional(shape.get<Shape>())});
  }
  return tensors;
}

}  // namespace nngen
