#include "reference/integer_reference.h"

#include <cmath>

#include "base/error.h"
#include "base/rows.h"
#include "graph/format.h"
#include "graph/shape_rules.h"
#include "reference/integer_layers.h"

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

CodeFrame run_integer(const IntegerGraph& graph, const CodeFrame& inputs, const CodeObserver& observer) {
  check_port_shapes(graph, graph.inputs, inputs);
  std::vector<const Layer*> last_reader(graph.values.size());
  for (const Layer& layer : graph.layers) {
    for (const ValueId input : layer.inputs) last_reader[input] = &layer;
  }
  for (const Port& port : graph.outputs) last_reader[port.value] = nullptr;
  std::vector<CodeTensor> live(graph.values.size());
  const auto read = [&](ValueId value) -> const CodeTensor& {
    return graph.values[value].constant ? *graph.values[value].constant : live[value];
  };
  const auto define = [&](ValueId value, CodeTensor tensor) {
    ensure(tensor.shape == graph.values[value].shape, "a layer's result has its value's shape");
    if (observer) observer(value, tensor);
    live[value] = std::move(tensor);
  };

  for (size_t i = 0; i < inputs.size(); ++i) define(graph.inputs[i].value, inputs[i]);
  for (const Layer& layer : graph.layers) {
    std::vector<const CodeTensor*> operands;
    operands.reserve(layer.inputs.size());
    for (const ValueId input : layer.inputs) operands.push_back(&read(input));
    define(layer.output, run_layer(graph, layer, operands));
    for (const ValueId input : layer.inputs) {
      if (last_reader[input] == &layer) live[input] = {};
    }
  }
  CodeFrame outputs;
  for (const Port& port : graph.outputs) outputs.push_back(read(port.value));
  return outputs;
}

CodeFrame quantize_inputs(const IntegerGraph& graph, const Frame& inputs) {
  check_port_shapes(graph, graph.inputs, inputs);
  CodeFrame codes;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const IntegerPort& port = graph.inputs[i];
    const int bits = graph.values[port.value].bits;
    codes.push_back(
        convert_by_parts<int16_t>(port, inputs[i], [&](float value, const Quantization& quantization) {
          if (std::isnan(value)) refuse("input '{}' holds NaN, which has no code; mend the data", port.name);
          return Format{bits, quantization}.code(value);
        }));
  }
  return codes;
}

Frame dequantize_outputs(const IntegerGraph& graph, const CodeFrame& outputs) {
  check_port_shapes(graph, graph.outputs, outputs);
  Frame reals;
  for (size_t i = 0; i < outputs.size(); ++i) {
    reals.push_back(convert_by_parts<float>(
        graph.outputs[i], outputs[i], [](int16_t code, const Quantization& quantization) {
          return static_cast<float>(Format{.quantization = quantization}.real(code));
        }));
  }
  return reals;
}

}  // namespace nngen
