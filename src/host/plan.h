#pragma once

#include <map>
#include <optional>
#include <string>

#include "graph/graph.h"
#include "graph/host_calls.h"

// What of a model runs on the host. The accelerator's graph has a port for each tensor that crosses, under
// that tensor's name.
namespace nngen {

constexpr int64_t size_by_data = -1;

struct HostTensor {
  std::string name;
  std::string type;            // NumPy's name; empty for a sequence, or whatever else is no array.
  std::optional<Shape> shape;  // None if even its rank depends on the data.

  bool has_fixed_shape() const { return shape && std::ranges::count(*shape, size_by_data) == 0; }
  std::optional<ElementType> element_type() const;  // Booleans are held as uint8.
};

struct HostNode {
  std::string name, type;
  std::string reason;  // Why it is on the host.
};

// A node that the user gave a function for.
struct HostFunction {
  std::vector<std::string> arguments, results;  // Tensors; empty for one that is left out.
  std::string attributes;                       // A JSON object.
  std::string constants;                        // An ONNX file that gives the constant arguments, if any.
};

struct HostPart {
  enum class Moment { before, during, after };  // The accelerator's frame.

  std::string name, file;
  Moment when = Moment::before;
  uint32_t opcode = 0;
  std::vector<HostTensor> inputs, outputs;
  std::vector<HostNode> nodes;
  std::optional<HostFunction> function;
};
inline constexpr std::array moment_names{"before", "during", "after"};

using HostFiles = std::map<std::string, std::string>;  // By their paths in the design folder.

// Empty for a model that the accelerator runs alone.
struct HostPlan {
  std::vector<HostTensor> inputs, outputs;  // The model's own.
  std::vector<HostPart> parts;              // In the order in which they run.
  HostFiles files;

  bool empty() const { return parts.empty(); }
};

// Frames are floats, which hold whole numbers exactly only below 2^24.
bool holds_exact_integers(const FloatTensor& tensor);

std::vector<std::string> files_of(const HostPart& part);

// The indices of the ports that are among the tensors, in the tensors' order.
template <typename Ports>
std::vector<int> ports_among(const Ports& ports, const std::vector<HostTensor>& tensors) {
  std::vector<int> indices;
  for (const HostTensor& tensor : tensors) {
    const auto port = std::ranges::find(ports, tensor.name, &Port::name);
    if (port != ports.end()) indices.push_back(static_cast<int>(port - ports.begin()));
  }
  return indices;
}

template <typename AnyGraph>
HostCall crossings_of(const HostPart& part, const AnyGraph& accelerator) {
  return {part.opcode, ports_among(accelerator.outputs, part.inputs),
          ports_among(accelerator.inputs, part.outputs)};
}

template <typename AnyGraph>
std::vector<HostCall> calls_of(const HostPlan& plan, const AnyGraph& accelerator) {
  std::vector<HostCall> calls;
  for (const HostPart& part : plan.parts) {
    if (part.when == HostPart::Moment::during) calls.push_back(crossings_of(part, accelerator));
  }
  return calls;
}

// The model as its user sees it: a graph of ports alone, whose shapes may hold size_by_data.
template <typename AnyGraph>
Graph model_ports(const HostPlan& plan, const AnyGraph& accelerator) {
  Graph model;
  const auto add = [&](std::vector<Port>& ports, Port port, Shape shape) {
    port.value = static_cast<ValueId>(model.values.size());
    model.values.push_back({port.name, std::move(shape)});
    ports.push_back(std::move(port));
  };
  const auto add_side = [&](std::vector<Port>& ports, const std::vector<HostTensor>& tensors,
                            const auto& own) {
    if (plan.empty()) {
      for (const Port& port : own) add(ports, port, accelerator.values[port.value].shape);
    }
    for (const HostTensor& tensor : tensors) {
      const auto shared = std::ranges::find(own, tensor.name, &Port::name);
      add(ports, shared != own.end() ? Port(*shared) : Port{tensor.name, -1, tensor.element_type().value()},
          tensor.shape.value_or(Shape{size_by_data}));
    }
  };
  add_side(model.inputs, plan.inputs, accelerator.inputs);
  add_side(model.outputs, plan.outputs, accelerator.outputs);
  return model;
}

}  // namespace nngen
