#include "reference/float_reference.h"

#include "base/error.h"
#include "graph/shape_rules.h"
#include "ops/evaluate.h"
#include "reference/interpreter.h"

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

Frame run_float(const Graph& graph, const Frame& inputs, const FloatObserver& observer,
                const std::vector<HostCall>& calls, const CallHandler<Frame>& handler) {
  check_float_inputs(graph, inputs);
  const auto run = [](const Node& node, const auto& operands) {
    return evaluate_operator(node.op, operands);
  };
  Frame rounded;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Port& port = graph.inputs[index];
    if (!port.grid || is_integer_type(port.type)) continue;
    if (rounded.empty()) rounded = inputs;
    rounded[index] = evaluate_operator(port.grid->rounding(), {&inputs[index]});  // As the host does.
  }
  return interpret(graph, graph.nodes, rounded.empty() ? inputs : rounded, calls, handler, run,
                   [&](ValueId value, FloatTensor& tensor) {
                     if (observer) observer(value, tensor);
                   });
}

}  // namespace nngen
