#include "import/onnx/converter.h"

#include <boost/range/adaptor/reversed.hpp>

#include "import/onnx/call.h"
#include "import/onnx/inputs.h"
#include "import/onnx/order.h"
#include "import/quantization.h"

namespace nngen::onnx_import {
namespace {

std::vector<ModelPort> chosen_outputs(const ParsedModel& model, const ImportOptions& options) {
  std::vector<ModelPort> outputs = options.outputs.empty() ? model.outputs : std::vector<ModelPort>{};
  for (const std::string& name : options.outputs) {
    const auto declared = std::ranges::find(model.outputs, name, &ModelPort::name);
    outputs.push_back(declared == model.outputs.end() ? ModelPort{name} : *declared);
  }
  if (outputs.empty()) refuse("the model has no outputs; name some with `outputs`");
  std::set<std::string> names;
  for (const ModelPort& output : outputs) {
    if (!names.insert(output.name).second) refuse("the output '{}' is named twice", output.name);
  }
  return outputs;
}

// The tensors that are read for anything but the scores or the mask of a Softmax.
std::set<std::string> tensors_past_softmax(const std::vector<const ModelNode*>& nodes,
                                           std::set<std::string> outputs) {
  static const std::set<std::string> passing{"Add",     "Cast",      "CastLike",  "Clip", "Div",     "Expand",
                                             "Flatten", "Identity",  "Max",       "Mul",  "Reshape", "Slice",
                                             "Squeeze", "Transpose", "Unsqueeze", "Where"};
  constexpr size_t mask_of_attention = 3;
  for (const ModelNode* node : boost::adaptors::reverse(nodes)) {
    if (node->type == "Softmax" || node->type == "Shape" ||
        (passing.contains(node->type) && !outputs.contains(node->outputs.front())))
      continue;
    for (size_t index = 0; index < node->inputs.size(); ++index) {
      if (node->type != "Attention" || index != mask_of_attention) outputs.insert(node->inputs[index]);
    }
  }
  return outputs;
}

}  // namespace

ModelConverter::ModelConverter(const ParsedModel& model, const ImportOptions& options)
    : model_(model), outputs_(chosen_outputs(model, options)) {
  builder_.budget = model.budget;
  std::vector<std::string> names;
  names.reserve(outputs_.size());
  for (const ModelPort& output : outputs_) names.push_back(output.name);
  nodes_ = needed_nodes(model, names);
  for (const std::string& name : names) readers_[name].insert("an output");
  for (const ModelNode* node : nodes_) {
    for (const std::string& input : node->inputs) readers_[input].insert(node->type);
  }
  readers_.erase("");
  past_softmax_ = tensors_past_softmax(nodes_, {names.begin(), names.end()});

  check_input_options(model, options);
  for (const ModelPort& input : model.inputs) {
    if (!options.outputs.empty() && !is_needed(input.name)) continue;  // Cut off.
    try {
      if (!input.type) refuse("it is not a tensor of a supported element type");
      define_input(input.name, static_input_shape(input, options), *input.type);
    } catch (const InputError& error) {
      refuse("input '{}': {}", input.name, error.what());
    }
  }
  for (const auto& [name, tensor] : model.initializers) {
    if (!is_needed(name)) continue;
    const auto* unreadable = std::get_if<Unreadable>(&tensor);
    if (!unreadable) {
      define(name, std::get<Operand>(tensor));
    } else if (!unreadable->is_sound || readers_.at(name).contains("an output")) {
      refuse("tensor '{}': {}", name, unreadable->reason);
    }
  }
}

const Operand* ModelConverter::find(const std::string& tensor) const {
  const auto found = tensors_.find(tensor);
  return found == tensors_.end() ? nullptr : &found->second;
}

void ModelConverter::define(const std::string& name, const Operand& operand) {
  builder_.set_name(operand, name);
  tensors_[name] = operand;
}

void ModelConverter::define_input(const std::string& name, const Shape& shape, ElementType type) {
  Operand operand = builder_.add_input(name, shape, stored_type(type));
  operand.type = type;
  define(name, operand);
}

std::optional<std::string> ModelConverter::convert(const ModelNode& node) {
  try {
    return convert_or_refuse(node) ? std::nullopt : std::optional<std::string>("");
  } catch (const InputError& error) {
    if (builder_.budget.is_spent() || dynamic_cast<const DamagedModel*>(&error))
      throw DamagedModel(node_problem(node, error.what()));
    return error.what();
  }
}

bool ModelConverter::convert_or_refuse(const ModelNode& node) {
  const Converter& converter = converter_for(node.type);
  std::vector<const Operand*> inputs;
  for (const std::string& name : node.inputs) {
    inputs.push_back(name.empty() ? nullptr : find(name));
    if (name.empty() || inputs.back()) continue;
    const auto unread = model_.initializers.find(name);
    if (unread == model_.initializers.end()) return false;
    refuse("tensor '{}': {}", name, std::get<Unreadable>(unread->second).reason);
  }
  builder_.set_source(node.name);
  const auto readers = readers_.find(node.outputs.front());
  Call call(builder_, model_.opset, node, inputs,
            readers == readers_.end() ? std::set<std::string>{} : readers->second,
            !past_softmax_.contains(node.outputs.front()));
  const Results results = converter(call);
  call.refuse_unread();
  for (size_t i = results.size(); i < node.outputs.size(); ++i) {
    if (is_needed(node.outputs[i])) refuse("its output '{}' is not supported", node.outputs[i]);
  }
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (is_needed(node.outputs[i])) define(node.outputs[i], results[i]);
  }
  return true;
}

Graph ModelConverter::finish() && {
  for (const ModelPort& output : outputs_) {
    const Operand& operand = tensors_.at(output.name);
    builder_.add_output(output.name, operand, stored_type(output.type.value_or(operand.type)), output.head);
  }
  return std::move(builder_).finish();
}

std::string node_problem(const ModelNode& node, const std::string& problem) {
  return fmt::format("node '{}' ({}): {}", node.name, node.type, problem);
}

}  // namespace nngen::onnx_import
