#include "nngen/onnx_writer.h"

#include <fmt/core.h>
#include <onnx/onnx_pb.h>

#include "base/overloaded.h"

namespace nngen {
namespace {

void describe_port(onnx::ValueInfoProto& port, const std::string& name, const Shape& shape) {
  port.set_name(name);
  auto& tensor = *port.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx::TensorProto::FLOAT);
  auto& dimensions = *tensor.mutable_shape();
  for (const int64_t size : shape) {
    auto& dimension = *dimensions.add_dim();
    if (size >= 0) dimension.set_dim_value(size);
  }
}

template <typename Element>
std::string add_initializer(onnx::GraphProto& graph, const Tensor<Element>& tensor, int data_type) {
  auto& proto = *graph.add_initializer();
  proto.set_name(fmt::format("constant_{}", graph.initializer_size()));
  proto.set_data_type(data_type);
  proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
  proto.set_raw_data(tensor.data.data(), tensor.data.size() * sizeof(Element));
  return proto.name();
}

void set_attribute(onnx::AttributeProto& proto, const OnnxWriter::Attributes::mapped_type& value) {
  const Overloaded store{
      [&](int number) {
        proto.set_i(number);
        return onnx::AttributeProto::INT;
      },
      [&](float number) {
        proto.set_f(number);
        return onnx::AttributeProto::FLOAT;
      },
      [&](const std::string& text) {
        proto.set_s(text);
        return onnx::AttributeProto::STRING;
      },
      [&](const Shape& list) {
        proto.mutable_ints()->Add(list.begin(), list.end());
        return onnx::AttributeProto::INTS;
      },
  };
  proto.set_type(std::visit(store, value));
}

}  // namespace

OnnxWriter::OnnxWriter(const std::string& name, const std::string& description, int opset)
    : model_(std::make_unique<onnx::ModelProto>()) {
  model_->set_ir_version(onnx::IR_VERSION_2020_5_8);
  model_->set_producer_name("nngen-cpp");
  model_->set_doc_string(description);
  model_->add_opset_import()->set_version(opset);
  model_->mutable_graph()->set_name(name);
}

OnnxWriter::~OnnxWriter() = default;

std::string OnnxWriter::input(const std::string& name, const Shape& shape) {
  describe_port(*model_->mutable_graph()->add_input(), name, shape);
  return name;
}

void OnnxWriter::output(const std::string& name, const Shape& shape) {
  describe_port(*model_->mutable_graph()->add_output(), name, shape);
}

std::string OnnxWriter::floats(const FloatTensor& tensor) {
  return add_initializer(*model_->mutable_graph(), tensor, onnx::TensorProto::FLOAT);
}

std::string OnnxWriter::integers(const Shape& values) {
  return add_initializer(*model_->mutable_graph(), Tensor<int64_t>{{std::ssize(values)}, values},
                         onnx::TensorProto::INT64);
}

std::string OnnxWriter::node(const std::string& type, const Names& inputs, const Attributes& attributes,
                             const std::string& result) {
  auto& proto = *model_->mutable_graph()->add_node();
  proto.set_op_type(type);
  proto.set_name(fmt::format("{}_{}", type, model_->graph().node_size()));
  for (const std::string& input : inputs) proto.add_input(input);
  proto.add_output(result.empty() ? proto.name() + "_out" : result);
  for (const auto& [name, value] : attributes) {
    auto& attribute = *proto.add_attribute();
    attribute.set_name(name);
    set_attribute(attribute, value);
  }
  return proto.output(0);
}

std::string OnnxWriter::bytes() const { return model_->SerializeAsString(); }

}  // namespace nngen
