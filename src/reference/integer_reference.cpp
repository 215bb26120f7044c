#include "reference/integer_reference.h"

#include <cmath>

#include "base/error.h"
#include "base/rows.h"
#include "graph/format.h"
#include "graph/shape_rules.h"
#include "reference/integer_layers.h"
#include "reference/interpreter.h"

namespace nngen {
namespace {

template <typename Element>
void check_port_shapes(const IntegerGraph& graph, const std::vector<IntegerPort>& ports,
                       const std::vector<Tensor<Element>>& tensors) {
  if (tensors.size() != ports.size())
    refuse("the model has {} such tensor(s), not {}", ports.size(), tensors.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    const Shape& expected = graph.values[ports[i].value].shape;
    if (tensors[i].shape != expected) {
      refuse("'{}' must be {}, not {}", ports[i].name, shape_text(expected), shape_text(tensors[i].shape));
    }
    ensure(std::ssize(tensors[i].data) == element_count(expected), "a tensor's data fills its shape");
  }
}

// convert(element, quantization) for each element, with the quantization of the part that it lies in.
template <typename Target, typename Source, typename Convert>
Tensor<Target> convert_by_parts(const IntegerPort& port, const Tensor<Source>& tensor, Convert convert) {
  auto result = filled_tensor<Target>(tensor.shape);
  const Shape strides = row_major_strides(tensor.shape);
  for (const Part& part : port.parts) {
    const int64_t first = std::inner_product(strides.begin(), strides.end(), part.start.begin(), int64_t{0});
    for_each_row<1>(part.shape, {strides}, [&](int64_t, int64_t length, auto offsets, auto steps) {
      for (int64_t i = 0, at = first + offsets[0]; i < length; ++i, at += steps[0]) {
        result.data[at] = convert(tensor.data[at], part.quantization);
      }
    });
  }
  return result;
}

}  // namespace

CodeFrame run_integer(const IntegerGraph& graph, const CodeFrame& inputs, const CodeObserver& observer,
                      const CallHandler<CodeFrame>& handler) {
  check_port_shapes(graph, graph.inputs, inputs);
  const auto run = [&](const Layer& layer, const auto& operands) {
    return run_layer(graph, layer, operands);
  };
  return interpret(graph, graph.layers, inputs, graph.calls, handler, run,
                   [&](ValueId value, const CodeTensor& codes) {
                     if (observer) observer(value, codes);
                   });
}

CodeTensor quantize_input(const IntegerGraph& graph, size_t input, const FloatTensor& reals) {
  const IntegerPort& port = graph.inputs[input];
  const int bits = graph.values[port.value].bits;
  return convert_by_parts<int16_t>(port, reals, [&](float value, const Quantization& quantization) {
    if (std::isnan(value)) refuse("input '{}' holds NaN, which has no code; mend the data", port.name);
    return Format{bits, quantization}.code(value);
  });
}

FloatTensor dequantize_output(const IntegerGraph& graph, size_t output, const CodeTensor& codes) {
  return convert_by_parts<float>(graph.outputs[output], codes,
                                 [](int16_t code, const Quantization& quantization) {
                                   return static_cast<float>(Format{.quantization = quantization}.real(code));
                                 });
}

CodeFrame quantize_inputs(const IntegerGraph& graph, const Frame& inputs) {
  check_port_shapes(graph, graph.inputs, inputs);
  CodeFrame codes;
  for (size_t i = 0; i < inputs.size(); ++i) codes.push_back(quantize_input(graph, i, inputs[i]));
  return codes;
}

Frame dequantize_outputs(const IntegerGraph& graph, const CodeFrame& outputs) {
  check_port_shapes(graph, graph.outputs, outputs);
  Frame reals;
  for (size_t i = 0; i < outputs.size(); ++i) reals.push_back(dequantize_output(graph, i, outputs[i]));
  return reals;
}

}  // namespace nngen
