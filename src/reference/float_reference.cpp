#include "reference/float_reference.h"

#include "base/error.h"
#include "graph/shape_rules.h"
#include "ops/evaluate.h"

namespace nngen {
namespace {

void check_float_inputs(const Graph& graph, const Frame& inputs) {
  if (inputs.size() != graph.inputs.size()) {
    refuse("the model takes {} input(s), not {}", graph.inputs.size(), inputs.size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Shape& expected = graph.shape(graph.inputs[i].value);
    if (inputs[i].shape != expected) {
      refuse("input '{}' must be {}, not {}", graph.inputs[i].name, shape_text(expected),
             shape_text(inputs[i].shape));
    }
    ensure(std::ssize(inputs[i].data) == element_count(expected), "a tensor's data fills its shape");
  }
}

}  // namespace

Frame run_float(const Graph& graph, const Frame& inputs, const FloatObserver& observer) {
  check_float_inputs(graph, inputs);
  std::vector<int> reads_left = count_uses(graph);
  std::vector<FloatTensor> live(graph.values.size());
  const auto read = [&](ValueId value) -> const FloatTensor& {
    return graph.values[value].constant ? *graph.values[value].constant : live[value];
  };
  const auto define = [&](ValueId value, FloatTensor tensor) {
    if (observer) observer(value, tensor);
    if (reads_left[value] > 0) live[value] = std::move(tensor);
  };

  for (size_t i = 0; i < inputs.size(); ++i) define(graph.inputs[i].value, inputs[i]);
  for (const Node& node : graph.nodes) {
    std::vector<const FloatTensor*> operands;
    operands.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) operands.push_back(&read(input));
    define(node.output, evaluate_operator(node.op, operands));
    for (const ValueId input : node.inputs) {
      if (--reads_left[input] == 0) live[input] = {};
    }
  }
  Frame outputs;
  for (const Port& port : graph.outputs) outputs.push_back(read(port.value));
  return outputs;
}

}  // namespace nngen
