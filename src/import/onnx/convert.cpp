#include "import/onnx/convert.h"

#include <fmt/format.h>

#include <algorithm>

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

class ModelConverter {
 public:
  ModelConverter(const ParsedModel& model, const ImportOptions& options) : model_(model), options_(options) {
    builder_.budget = model.budget;
  }

  Graph run() && {
    const std::vector<ModelPort> outputs = chosen_outputs(model_, options_);
    std::vector<std::string> names;
    names.reserve(outputs.size());
    for (const ModelPort& output : outputs) names.push_back(output.name);
    const auto nodes = needed_nodes(model_, names);
    for (const std::string& name : names) readers_[name].insert("an output");
    for (const ModelNode* node : nodes) {
      for (const std::string& input : node->inputs) readers_[input].insert(node->type);
    }
    readers_.erase("");

    define_inputs();
    define_initializers();
    for (const ModelNode* node : nodes) try_node(*node);
    if (!problems_.empty()) refuse_problems(names);
    for (const ModelPort& output : outputs) {
      const Operand& operand = tensors_.at(output.name);
      builder_.add_output(output.name, operand, stored_type(output.type.value_or(operand.type)), output.head);
    }
    return std::move(builder_).finish();
  }

 private:
  void define(const std::string& name, const Operand& operand) {
    builder_.set_name(operand, name);
    tensors_[name] = operand;
  }

  void define_inputs() {
    check_input_options(model_, options_);
    for (const ModelPort& input : model_.inputs) {
      if (!options_.outputs.empty() && !readers_.contains(input.name)) continue;  // Cut off.
      try {
        if (!input.type) refuse("it is not a tensor of a supported element type");
        Operand operand =
            builder_.add_input(input.name, static_input_shape(input, options_), stored_type(*input.type));
        operand.type = *input.type;
        define(input.name, operand);
      } catch (const InputError& error) {
        refuse("input '{}': {}", input.name, error.what());
      }
    }
  }

  void define_initializers() {
    for (const auto& [name, tensor] : model_.initializers) {
      if (!readers_.contains(name)) continue;
      if (const auto* unreadable = std::get_if<Unreadable>(&tensor))
        refuse("tensor '{}': {}", name, unreadable->reason);
      define(name, std::get<Operand>(tensor));
    }
  }

  void try_node(const ModelNode& node) {
    try {
      if (convert_node(node)) return;
    } catch (const InputError& error) {
      problems_.push_back(fmt::format("node '{}' ({}): {}", node.name, node.type, error.what()));
      if (builder_.budget.is_spent()) refuse("{}", problems_.back());
    }
    for (const std::string& input : node.inputs) note_cut(input);
  }

  // False if the node reads the result of one that failed.
  bool convert_node(const ModelNode& node) {
    const Converter& converter = converter_for(node.type);
    std::vector<const Operand*> inputs;
    for (const std::string& name : node.inputs) {
      if (!name.empty() && !tensors_.contains(name)) return false;
      inputs.push_back(name.empty() ? nullptr : &tensors_.at(name));
    }
    builder_.set_source(node.name);
    const auto readers = readers_.find(node.outputs.front());
    Call call(builder_, model_.opset, node, inputs,
              readers == readers_.end() ? std::set<std::string>{} : readers->second);
    const Results results = converter(call);
    call.refuse_unread();
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (!readers_.contains(node.outputs[i])) continue;
      if (i >= results.size()) refuse("its output '{}' is not supported", node.outputs[i]);
      define(node.outputs[i], results[i]);
    }
    return true;
  }

  void note_cut(const std::string& name) {
    const auto found = tensors_.find(name);
    if (found == tensors_.end() || found->second.is_constant() || std::ranges::count(cut_, name) > 0) return;
    if (std::ranges::count(model_.inputs, name, &ModelPort::name) == 0) cut_.push_back(name);
  }

  [[noreturn]] void refuse_problems(const std::vector<std::string>& outputs) {
    for (const std::string& output : outputs) note_cut(output);
    const std::string cut = fmt::format(", or build the part before with `outputs={}`", fmt::join(cut_, ","));
    refuse("{} node(s) cannot be imported:\n  {}\nExport the model without them{}", problems_.size(),
           fmt::join(problems_, "\n  "), cut_.empty() ? "" : cut);
  }

  const ParsedModel& model_;
  const ImportOptions& options_;
  GraphBuilder builder_;
  std::map<std::string, std::set<std::string>> readers_;  // For each needed tensor, its readers' types.
  std::map<std::string, Operand> tensors_;
  std::vector<std::string> problems_;
  std::vector<std::string> cut_;  // The last tensors that could be computed.
};

}  // namespace

Graph convert_model(const ParsedModel& model, const ImportOptions& options) {
  return ModelConverter(model, options).run();
}

}  // namespace nngen::onnx_import
