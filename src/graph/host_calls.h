#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace nngen {

// A pause in mid-frame, in which the host reads some of a graph's outputs and writes some of its inputs.
struct HostCall {
  uint32_t opcode = 0;
  std::vector<int> reads, writes;  // Indices of ports.
};

// Gives the inputs that call number `index` writes, from the outputs that it reads.
template <typename Tensors>
using CallHandler = std::function<Tensors(size_t index, const Tensors& read)>;

// For each value, how many of the calls must come before it.
template <typename AnyGraph, typename Steps>
std::vector<size_t> value_stages(const AnyGraph& graph, const Steps& steps,
                                 const std::vector<HostCall>& calls) {
  std::vector<size_t> stages(graph.values.size());
  for (size_t call = 0; call < calls.size(); ++call) {
    for (const int input : calls[call].writes) stages[graph.inputs[input].value] = call + 1;
  }
  for (const auto& step : steps) {
    for (const auto input : step.inputs) stages[step.output] = std::max(stages[step.output], stages[input]);
  }
  return stages;
}

// The nodes or layers that run before the first call, then those before the second, and so on.
template <typename AnyGraph, typename Step>
std::vector<std::vector<const Step*>> steps_by_stage(const AnyGraph& graph, const std::vector<Step>& steps,
                                                     const std::vector<HostCall>& calls) {
  const std::vector<size_t> stages = value_stages(graph, steps, calls);
  std::vector<std::vector<const Step*>> staged(calls.size() + 1);
  for (const Step& step : steps) staged[stages[step.output]].push_back(&step);
  return staged;
}

inline bool is_written_in_mid_frame(const std::vector<HostCall>& calls, int input) {
  return std::ranges::any_of(
      calls, [&](const HostCall& call) { return std::ranges::count(call.writes, input) > 0; });
}

}  // namespace nngen
