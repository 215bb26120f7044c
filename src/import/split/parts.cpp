#include "import/split/parts.h"

#include <boost/range/adaptor/reversed.hpp>
#include <set>

#include "base/error.h"
#include "import/split/part_writer.h"

namespace nngen::onnx_import {
namespace {

using NodeGroup = std::vector<SurveyedNode>;
using TensorNames = std::set<std::string>;

constexpr int after_the_frame = INT32_MAX;

// Host nodes by the number of times that their data has left the accelerator. Those whose results the
// accelerator never reads wait until its frame has ended.
std::map<int, NodeGroup> nodes_by_round(const Survey& survey) {
  TensorNames awaited;
  for (const SurveyedNode& each : boost::adaptors::reverse(survey.nodes)) {
    const auto is_awaited = [&](const std::string& output) { return awaited.contains(output); };
    if (each.is_on_host() && std::ranges::none_of(each.node->outputs, is_awaited)) continue;
    for (const std::string& input : survey.computed(each.node->inputs)) awaited.insert(input);
  }
  struct Origin {
    int round = 0;
    bool is_on_host = true;
  };
  std::map<std::string, Origin> origins;
  std::map<int, NodeGroup> rounds;
  for (const SurveyedNode& each : survey.nodes) {
    int round = 0;
    for (const std::string& input : survey.computed(each.node->inputs))
      round =
          std::max(round, origins[input].round + (each.is_on_host() && !origins[input].is_on_host ? 1 : 0));
    bool is_awaited = false;
    for (const std::string& output : each.node->outputs) {
      origins[output] = {round, each.is_on_host()};
      is_awaited = is_awaited || awaited.contains(output);
    }
    if (each.is_on_host()) rounds[is_awaited ? round : after_the_frame].push_back(each);
  }
  return rounds;
}

// A node with a function is a part by itself.
std::vector<NodeGroup> split_at_functions(const NodeGroup& nodes) {
  std::vector<NodeGroup> groups;
  for (const SurveyedNode& each : nodes) {
    if (groups.empty() || each.has_function || groups.back().back().has_function) groups.emplace_back();
    groups.back().push_back(each);
  }
  return groups;
}

// What a group of nodes reads from outside, and what it makes that is read outside.
struct Crossings {
  std::vector<std::string> inputs, outputs;
};

class CrossingFinder {
 public:
  explicit CrossingFinder(const Survey& survey) : survey_(survey) {
    for (const SurveyedNode& each : survey.nodes) {
      for (const std::string& input : survey.computed(each.node->inputs)) ++readers_[input];
    }
    for (const ModelPort& output : survey.outputs) ++readers_[output.name];
  }

  Crossings of(const NodeGroup& nodes) const {
    Crossings crossings;
    TensorNames made;
    std::map<std::string, int> read;
    for (const SurveyedNode& each : nodes) {
      for (const std::string& input : survey_.computed(each.node->inputs)) {
        if (++read[input] == 1 && !made.contains(input)) crossings.inputs.push_back(input);
      }
      made.insert(each.node->outputs.begin(), each.node->outputs.end());
    }
    for (const SurveyedNode& each : nodes) {
      for (const std::string& output : survey_.computed(each.node->outputs)) {
        if (readers_.contains(output) && readers_.at(output) > read[output])
          crossings.outputs.push_back(output);
      }
    }
    return crossings;
  }

 private:
  const Survey& survey_;
  std::map<std::string, int> readers_;
};

std::vector<HostTensor> crossing_tensors(const Survey& survey, const std::vector<std::string>& names) {
  std::vector<HostTensor> tensors;
  for (const std::string& name : names) {
    HostTensor& tensor = tensors.emplace_back(survey.tensors.at(name));
    if (tensor.type.empty() || tensor.type == "object")
      refuse(
          "'{}' is no array of numbers, and would leave its host part; send the nodes between its maker and "
          "its readers to the `host`",
          name);
    const auto declared = std::ranges::find(survey.outputs, name, &ModelPort::name);
    if (!tensor.shape && declared != survey.outputs.end() && declared->shape)
      tensor.shape = Shape(declared->shape->size(), size_by_data);
  }
  return tensors;
}

// NNgen's extern names its own opcode. The other parts take the numbers that are left, from 1.
void number_parts(std::vector<HostPart>& parts, const std::vector<const ModelNode*>& first_nodes) {
  std::set<int64_t> taken{0};
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto& attributes = first_nodes[i]->attributes;
    const auto* own =
        attributes.contains("opcode") ? std::get_if<int64_t>(&attributes.at("opcode")) : nullptr;
    if (!own || first_nodes[i]->type != "nngen.Extern") continue;
    if (*own < 1 || *own > UINT32_MAX)
      refuse("the opcode of '{}' must be 1 to {}", first_nodes[i]->name, UINT32_MAX);
    taken.insert(parts[i].opcode = static_cast<uint32_t>(*own));
  }
  uint32_t next = 0;
  for (HostPart& part : parts) {
    while (taken.contains(next)) ++next;
    if (part.opcode == 0) taken.insert(part.opcode = next);
  }
}

}  // namespace

HostPlan plan_host_parts(const ParsedModel& model, const Survey& survey) {
  using enum HostPart::Moment;
  const PartWriter writer(model, survey.tensors);
  const CrossingFinder finder(survey);
  HostPlan plan;
  std::vector<const ModelNode*> first_nodes;
  for (const auto& [round, nodes] : nodes_by_round(survey)) {
    for (const NodeGroup& group : split_at_functions(nodes)) {
      const Crossings crossings = finder.of(group);
      HostPart part{.name = fmt::format("host_{}", plan.parts.size() + 1),
                    .when = round == 0                 ? before
                            : round == after_the_frame ? after
                                                       : during,
                    .inputs = crossing_tensors(survey, crossings.inputs),
                    .outputs = crossing_tensors(survey, crossings.outputs)};
      writer.write(part, group, plan.files);
      plan.parts.push_back(std::move(part));
      first_nodes.push_back(group.front().node);
    }
  }
  if (plan.empty()) return plan;
  number_parts(plan.parts, first_nodes);
  plan.inputs = crossing_tensors(survey, survey.inputs);
  for (const ModelPort& output : survey.outputs) {
    const HostTensor tensor = crossing_tensors(survey, {output.name}).front();
    if (!tensor.element_type())
      refuse("the output '{}' has the type {}, which is not supported; leave it out with `outputs`",
             output.name, tensor.type);
    plan.outputs.push_back(tensor);
  }
  return plan;
}

ParsedModel accelerator_model(const ParsedModel& model, const Survey& survey) {
  ParsedModel result{.opset = model.opset, .budget = model.budget};
  NodeGroup nodes;
  std::ranges::remove_copy_if(survey.nodes, std::back_inserter(nodes), &SurveyedNode::is_on_host);
  Crossings crossings = CrossingFinder(survey).of(nodes);
  TensorNames made, constants;
  for (const SurveyedNode& each : nodes) {
    result.nodes.push_back(*each.node);
    made.insert(each.node->outputs.begin(), each.node->outputs.end());
    constants.insert(each.node->inputs.begin(), each.node->inputs.end());
  }
  // No part makes an output that is a constant or an input, so the accelerator copies it.
  const bool has_host = nodes.size() < survey.nodes.size();
  for (const ModelPort& output : survey.outputs) {
    const bool is_input = std::ranges::count(survey.inputs, output.name) > 0;
    if (is_input && std::ranges::count(crossings.inputs, output.name) == 0)
      crossings.inputs.push_back(output.name);
    if (is_input || made.contains(output.name) || !survey.tensors.at(output.name).is_computed())
      result.outputs.push_back(output);
    constants.insert(output.name);
  }
  for (const std::string& name : constants) {
    const auto tensor = survey.tensors.find(name);
    if (tensor != survey.tensors.end() && tensor->second.constant && !made.contains(name))
      result.initializers[name] = *tensor->second.constant;
  }
  for (const std::string& name : has_host ? crossings.inputs : survey.inputs) {
    const SurveyedTensor& tensor = survey.tensors.at(name);
    result.inputs.push_back({name, tensor.element_type(), tensor.shape});
  }
  for (const std::string& name : crossings.outputs) {
    if (std::ranges::count(result.outputs, name, &ModelPort::name) == 0) result.outputs.push_back({name});
  }
  return result;
}

}  // namespace nngen::onnx_import
