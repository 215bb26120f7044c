// An If on shapes, which PyTorch writes for a squeeze under a dynamic batch, is replaced by its branch.
#include "import/onnx/call.h"
#include "import/onnx/order.h"

namespace nngen::onnx_import {
namespace {

class Branch {
 public:
  Branch(Call& call, const ParsedModel& graph) : call_(call), graph_(graph) {
    for (size_t i = 0; i < call.input_names().size(); ++i) tensors_[call.input_names()[i]] = call.input(i);
    for (const auto& [name, tensor] : graph.initializers) {
      if (const auto* unreadable = std::get_if<Unreadable>(&tensor))
        refuse("tensor '{}': {}", name, unreadable->reason);
      tensors_[name] = std::get<Operand>(tensor);
    }
  }

  Results convert() {
    std::vector<std::string> outputs;
    outputs.reserve(graph_.outputs.size());
    for (const ModelPort& output : graph_.outputs) outputs.push_back(output.name);
    for (const ModelNode* node : needed_nodes(graph_, outputs)) {
      try {
        convert_node(*node);
      } catch (const InputError& error) {
        refuse("its node '{}' ({}): {}", node->name, node->type, error.what());
      }
    }
    Results results;
    for (const std::string& name : outputs) results.push_back(tensor(name));
    return results;
  }

 private:
  const Operand& tensor(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) refuse("the tensor '{}' is not supported", name);
    return found->second;
  }

  void convert_node(const ModelNode& node) {
    std::vector<const Operand*> inputs;
    inputs.reserve(node.inputs.size());
    for (const std::string& name : node.inputs) inputs.push_back(name.empty() ? nullptr : &tensor(name));
    Call call(call_.builder, call_.opset, node, inputs);
    const Results results = converter_for(node.type)(call);
    call.refuse_unread();
    for (size_t i = 0; i < std::min(results.size(), node.outputs.size()); ++i)
      tensors_[node.outputs[i]] = results[i];
  }

  Call& call_;
  const ParsedModel& graph_;
  std::map<std::string, Operand> tensors_;
};

Results convert_if(Call& call) {
  const Shape& condition = call.input(0).as_integers().data;
  if (condition.size() != 1) refuse("its condition must be a single value");
  const auto then_branch = call.required<Subgraph>("then_branch"),
             else_branch = call.required<Subgraph>("else_branch");
  return Branch(call, condition[0] != 0 ? *then_branch : *else_branch).convert();
}

}  // namespace

Converters control_converters() {
  Converters c{{"If", convert_if}};
  c.merge(scatter_converters());
  c.merge(sequence_converters());
  c.merge(sum_converters());
  c.merge(trigonometry_converters());
  return c;
}

}  // namespace nngen::onnx_import
