#include "graph/graph.h"

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen {
namespace {

ValueId append_value(Graph& graph, Value value) {
  check_tensor_shape(value.shape);
  graph.values.push_back(std::move(value));
  return static_cast<ValueId>(graph.values.size()) - 1;
}

void check_value_exists(const Graph& graph, ValueId value) {
  if (value < 0 || value >= std::ssize(graph.values)) refuse("the graph has no value {}", value);
}

}  // namespace

ValueId Graph::add_input(const std::string& name, Shape shape, ElementType type) {
  const ValueId value = append_value(*this, {name, std::move(shape)});
  inputs.push_back({name, value, type});
  return value;
}

ValueId Graph::add_constant(FloatTensor tensor, std::string name) {
  check_tensor_shape(tensor.shape);
  if (element_count(tensor.shape) != std::ssize(tensor.data)) {
    refuse("a constant of {} cannot hold {} values", shape_text(tensor.shape), tensor.data.size());
  }
  const auto constant = std::make_shared<const FloatTensor>(std::move(tensor));
  return append_value(*this, {std::move(name), constant->shape, constant});
}

ValueId Graph::add_node(Operator op, std::vector<ValueId> operands, std::vector<std::string> sources) {
  std::vector<Shape> shapes;
  for (const ValueId operand : operands) {
    check_value_exists(*this, operand);
    shapes.push_back(shape(operand));
  }
  Shape result = result_shape(op, shapes);
  if (std::holds_alternative<Conv>(op) && !(values[operands[1]].constant && values[operands[2]].constant)) {
    refuse("a convolution's weights and bias must be constants");
  }
  const ValueId output = append_value(*this, {{}, std::move(result)});
  nodes.push_back({std::move(op), std::move(operands), output, std::move(sources)});
  return output;
}

void Graph::add_output(const std::string& name, ValueId value, ElementType type) {
  check_value_exists(*this, value);
  outputs.push_back({name, value, type});
}

std::vector<int> count_uses(const Graph& graph) {
  std::vector<int> uses(graph.values.size());
  for (const Node& node : graph.nodes) {
    for (const ValueId input : node.inputs) ++uses[input];
  }
  for (const Port& port : graph.outputs) ++uses[port.value];
  return uses;
}

}  // namespace nngen
