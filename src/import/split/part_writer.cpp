#include "import/split/part_writer.h"

#include <onnx/onnx_pb.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "base/error.h"
#include "io/half.h"

namespace nngen::onnx_import {
namespace {

using onnx::TensorProto;

constexpr int64_t first_ir_with_plain_initializers = 4;
constexpr size_t largest_protobuf = INT32_MAX;

int data_type_named(const std::string& type) {
  static const std::map<std::string, int> types{
      {"float32", TensorProto::FLOAT}, {"float16", TensorProto::FLOAT16}, {"float64", TensorProto::DOUBLE},
      {"bool", TensorProto::BOOL},     {"object", TensorProto::STRING},   {"int8", TensorProto::INT8},
      {"int16", TensorProto::INT16},   {"int32", TensorProto::INT32},     {"int64", TensorProto::INT64},
      {"uint8", TensorProto::UINT8},   {"uint16", TensorProto::UINT16},   {"uint32", TensorProto::UINT32},
      {"uint64", TensorProto::UINT64}};
  const auto found = types.find(type);
  if (found == types.end()) refuse("a tensor of the type {} cannot enter or leave a host part", type);
  return found->second;
}

// Without a type, ONNX Runtime works it out.
void declare_tensor(onnx::ValueInfoProto& port, const HostTensor& tensor) {
  port.set_name(tensor.name);
  if (tensor.type.empty()) return;
  auto& type = *port.mutable_type()->mutable_tensor_type();
  type.set_elem_type(data_type_named(tensor.type));
  if (!tensor.shape) return;
  auto& shape = *type.mutable_shape();
  for (const int64_t size : *tensor.shape) {
    auto& dimension = *shape.add_dim();
    if (size != size_by_data) dimension.set_dim_value(size);
  }
}

TensorProto constant_proto(const SurveyedTensor& tensor) {
  const Operand& constant = tensor.constant.value();
  TensorProto proto;
  proto.set_name(tensor.name);
  proto.set_data_type(data_type_named(tensor.type));
  proto.mutable_dims()->Add(constant.shape.begin(), constant.shape.end());
  if (is_integer_type(constant.type)) {
    const Shape numbers = constant.integers ? constant.integers->data
                                            : Shape(constant.reals->data.begin(), constant.reals->data.end());
    constant.type == ElementType::int64 ? proto.mutable_int64_data()->Add(numbers.begin(), numbers.end())
                                        : proto.mutable_int32_data()->Add(numbers.begin(), numbers.end());
    return proto;
  }
  const auto reals = constant.as_reals();
  for (const float value : reals->data) {
    if (constant.type == ElementType::float32) proto.add_float_data(value);
    if (constant.type == ElementType::float64) proto.add_double_data(value);
    if (constant.type == ElementType::float16) proto.add_int32_data(Half::nearest(value).bits);
  }
  return proto;
}

std::string attributes_json(const ModelNode& node) {
  auto attributes = nlohmann::json::object();
  for (const auto& attribute : node.attributes) {
    const auto as_json = [&]<typename Value>(const Value& value) -> nlohmann::json {
      if constexpr (std::is_arithmetic_v<Value> || std::ranges::range<Value>)
        return value;
      else
        refuse("a function cannot be given the attribute '{}'; make it an input", attribute.first);
    };
    attributes[attribute.first] = std::visit(as_json, attribute.second);
  }
  return attributes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

PartWriter::PartWriter(const ParsedModel& model, const SurveyedTensors& tensors)
    : model_(model), tensors_(tensors) {
  for (const TensorProto& tensor : model.source->graph().initializer())
    initializers_[tensor.name()] = &tensor;
}

bool PartWriter::is_boolean(const std::string& input_or_initializer) const {
  if (const auto found = initializers_.find(input_or_initializer); found != initializers_.end())
    return found->second->data_type() == TensorProto::BOOL;
  return std::ranges::any_of(model_.source->graph().input(), [&](const onnx::ValueInfoProto& input) {
    return input.name() == input_or_initializer &&
           input.type().tensor_type().elem_type() == TensorProto::BOOL;
  });
}

std::optional<Shape> PartWriter::declared_shape(const std::string& inner_tensor) const {
  const auto& declared = model_.source->graph().value_info();
  const auto found = std::find_if(declared.begin(), declared.end(),
                                  [&](const auto& tensor) { return tensor.name() == inner_tensor; });
  if (found == declared.end() || !found->type().tensor_type().has_shape()) return std::nullopt;
  Shape shape;
  for (const auto& size : found->type().tensor_type().shape().dim()) {
    if (size.dim_value() <= 0) return std::nullopt;
    shape.push_back(size.dim_value());
  }
  return shape;
}

void PartWriter::add_constants(onnx::GraphProto& graph, const std::vector<SurveyedNode>& nodes) const {
  std::set<std::string> added;
  for (const SurveyedNode& each : nodes) {
    for (const std::string& input : each.node->inputs) {
      if (input.empty() || tensors_.at(input).is_computed() || !added.insert(input).second) continue;
      const auto own = initializers_.find(input);
      const bool is_whole =
          own != initializers_.end() && own->second->data_location() != TensorProto::EXTERNAL;
      *graph.add_initializer() = is_whole ? *own->second : constant_proto(tensors_.at(input));
    }
  }
}

std::string PartWriter::model_bytes(onnx::GraphProto graph) const {
  const onnx::ModelProto& source = *model_.source;
  onnx::ModelProto model;
  model.set_ir_version(std::max(source.ir_version(), first_ir_with_plain_initializers));
  model.set_producer_name("nngen-cpp");
  std::set<std::string> domains;
  const auto add_opsets = [&](const auto& owner) {
    for (const auto& opset : owner.opset_import()) {
      if (domains.insert(opset.domain()).second) *model.add_opset_import() = opset;
    }
  };
  add_opsets(source);
  for (const auto& function : source.functions()) add_opsets(function);
  *model.mutable_graph() = std::move(graph);
  if (model.ByteSizeLong() > largest_protobuf)
    refuse("a host part would pass ONNX's limit of 2 GB for a file");
  return model.SerializeAsString();
}

void PartWriter::write(HostPart& part, const std::vector<SurveyedNode>& nodes, HostFiles& files) const {
  onnx::GraphProto constants;
  constants.set_name(part.name);
  add_constants(constants, nodes);
  part.file = "host/" + part.name + ".onnx";
  if (const ModelNode& last = *nodes.back().node; nodes.back().has_function) {
    part.function = {last.inputs, last.outputs, attributes_json(last)};
    if (constants.initializer_size() > 0) {
      onnx::GraphProto given = constants;
      for (const TensorProto& constant : constants.initializer())
        declare_tensor(*given.add_output(), {constant.name()});
      part.function->constants = "host/" + part.name + "_constants.onnx";
      files[part.function->constants] = model_bytes(std::move(given));
    }
  }
  onnx::GraphProto graph = std::move(constants);
  part.nodes.clear();
  for (const SurveyedNode& each : nodes) {
    part.nodes.push_back({each.node->name, each.node->type, each.reason});
    *graph.add_node() = model_.source->graph().node(static_cast<int>(each.node - model_.nodes.data()));
  }
  for (const HostTensor& input : part.inputs) declare_tensor(*graph.add_input(), input);
  for (const HostTensor& output : part.outputs) declare_tensor(*graph.add_output(), output);
  files[part.file] = model_bytes(std::move(graph));
}

}  // namespace nngen::onnx_import
