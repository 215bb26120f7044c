#pragma once

#include "base/error.h"
#include "graph/graph.h"
#include "graph/host_calls.h"

namespace nngen {

// Runs a graph's steps in turn, and keeps each tensor only while something is still to read it.
// `run` makes a step's result from its operands, and `observe` sees every tensor once. Without a handler,
// the inputs that calls write are taken from `inputs` too.
template <typename AnyGraph, typename Step, typename Element, typename Run, typename Observe>
std::vector<Tensor<Element>> interpret(const AnyGraph& graph, const std::vector<Step>& steps,
                                       const std::vector<Tensor<Element>>& inputs,
                                       const std::vector<HostCall>& calls,
                                       const CallHandler<std::vector<Tensor<Element>>>& handler, Run run,
                                       Observe observe) {
  std::vector<int> reads_left(graph.values.size());
  for (const Step& step : steps) {
    for (const ValueId input : step.inputs) ++reads_left[input];
  }
  for (const Port& port : graph.outputs) ++reads_left[port.value];
  std::vector<Tensor<Element>> live(graph.values.size());
  const auto read = [&](ValueId value) -> const Tensor<Element>& {
    return graph.values[value].constant ? *graph.values[value].constant : live[value];
  };
  const auto define = [&](ValueId value, Tensor<Element> tensor) {
    ensure(tensor.shape == graph.values[value].shape, "a tensor has its value's shape");
    observe(value, tensor);
    if (reads_left[value] > 0) live[value] = std::move(tensor);
  };
  const auto call_host = [&](size_t index) {
    std::vector<Tensor<Element>> given;
    for (const int output : calls[index].reads) given.push_back(read(graph.outputs[output].value));
    ensure(std::ranges::none_of(given, [](const auto& tensor) { return tensor.data.empty(); }),
           "the host reads only outputs that are there");
    std::vector<Tensor<Element>> written = handler(index, given);
    for (size_t i = 0; i < written.size(); ++i)
      define(graph.inputs[calls[index].writes[i]].value, std::move(written[i]));
  };

  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (!handler || !is_written_in_mid_frame(calls, i)) define(graph.inputs[i].value, inputs[i]);
  }
  const auto stages = steps_by_stage(graph, steps, calls);
  for (size_t stage = 0; stage < stages.size(); ++stage) {
    if (stage > 0 && handler) call_host(stage - 1);
    for (const Step* step : stages[stage]) {
      std::vector<const Tensor<Element>*> operands;
      operands.reserve(step->inputs.size());
      for (const ValueId input : step->inputs) operands.push_back(&read(input));
      define(step->output, run(*step, operands));
      for (const ValueId input : step->inputs) {
        if (--reads_left[input] == 0) live[input] = {};
      }
    }
  }
  std::vector<Tensor<Element>> outputs;
  outputs.reserve(graph.outputs.size());
  for (const Port& port : graph.outputs) outputs.push_back(read(port.value));
  return outputs;
}

}  // namespace nngen
