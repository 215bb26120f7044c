#pragma once

#include <functional>

#include "graph/integer_graph.h"

namespace nngen {

// Sees each input and each computed value, once, as soon as it exists.
using CodeObserver = std::function<void(ValueId, const CodeTensor&)>;

// Runs the graph tensor by tensor, and shares no tiling, layout or address code with the scheduler.
CodeFrame run_integer(const IntegerGraph& graph, const CodeFrame& inputs, const CodeObserver& observer = {},
                      const CallHandler<CodeFrame>& handler = {});

CodeTensor quantize_input(const IntegerGraph& graph, size_t input, const FloatTensor& reals);
FloatTensor dequantize_output(const IntegerGraph& graph, size_t output, const CodeTensor& codes);
CodeFrame quantize_inputs(const IntegerGraph& graph, const Frame& inputs);
Frame dequantize_outputs(const IntegerGraph& graph, const CodeFrame& outputs);

}  // namespace nngen
