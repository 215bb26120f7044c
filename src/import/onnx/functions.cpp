#include "import/onnx/functions.h"

#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "base/error.h"

namespace nngen::onnx_import {
namespace {

using NodeProtos = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
using AttributeProtos = std::map<std::string, onnx::AttributeProto>;

constexpr size_t max_call_depth = 64;
constexpr int64_t max_inlined_nodes = 1 << 17;
constexpr int64_t free_inlined_bytes = 1 << 26, inlined_bytes_per_byte = 4;

// These fields are newer than the schema that we may be built with, so they are read by number.
constexpr int node_overload_field = 8, function_defaults_field = 11, function_overload_field = 13;

std::vector<std::string> numbered_field(const google::protobuf::MessageLite& message, int number) {
  google::protobuf::UnknownFieldSet fields;
  fields.ParseFromString(message.SerializeAsString());
  std::vector<std::string> values;
  for (int i = 0; i < fields.field_count(); ++i) {
    const auto& field = fields.field(i);
    if (field.number() == number && field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
      values.emplace_back(field.length_delimited());
  }
  return values;
}

std::string overload_of(const google::protobuf::MessageLite& message, int number) {
  const std::vector<std::string> values = numbered_field(message, number);
  return values.empty() ? "" : values.back();
}

struct LocalFunction {
  const onnx::FunctionProto* proto = nullptr;
  AttributeProtos defaults;
};

// What the names within a function stand for in one call.
struct CallScope {
  const onnx::NodeProto& call;
  const LocalFunction& function;
  int64_t number = 0;
  std::map<std::string, std::string> tensors{{"", ""}};
  std::map<std::string, const onnx::AttributeProto*> attributes;
};

class FunctionInliner {
 public:
  explicit FunctionInliner(const onnx::ModelProto& model)
      : bytes_left_(free_inlined_bytes +
                    inlined_bytes_per_byte * static_cast<int64_t>(model.ByteSizeLong())) {
    for (const auto& proto : model.functions()) {
      LocalFunction function{&proto};
      for (const std::string& bytes : numbered_field(proto, function_defaults_field)) {
        onnx::AttributeProto value;
        if (!value.ParseFromString(bytes))
          refuse("a default of the function '{}' is damaged; export the model again", proto.name());
        function.defaults[value.name()] = value;
      }
      const Key key{proto.domain(), proto.name(), overload_of(proto, function_overload_field)};
      if (!functions_.emplace(key, std::move(function)).second)
        refuse("the function '{}' is defined twice; export the model again", proto.name());
    }
  }

  void inline_calls(onnx::GraphProto& graph) {
    NodeProtos given;
    given.Swap(graph.mutable_node());
    for (onnx::NodeProto& node : given) append(std::move(node), *graph.mutable_node());
  }

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  // Domain, name and overload.

  void append(onnx::NodeProto node, NodeProtos& nodes) {
    const auto found =
        functions_.find({node.domain(), node.op_type(), overload_of(node, node_overload_field)});
    if (found != functions_.end()) {
      append_body(node, found->second, nodes);
      return;
    }
    for (auto& attribute : *node.mutable_attribute()) {
      if (!attribute.has_g()) continue;
      descend(nullptr);
      inline_calls(*attribute.mutable_g());
      callers_.pop_back();
    }
    *nodes.Add() = std::move(node);
  }

  void append_body(const onnx::NodeProto& call, const LocalFunction& function, NodeProtos& nodes) {
    const onnx::FunctionProto& body = *function.proto;
    if (call.input_size() > body.input_size() || call.output_size() > body.output_size())
      refuse("a call of the function '{}' has too many inputs or outputs; export the model again",
             body.name());
    descend(&body);
    spend(body.ByteSizeLong());
    CallScope scope{call, function, ++calls_};
    for (const auto& [name, value] : function.defaults) scope.attributes[name] = &value;
    for (const auto& value : call.attribute()) scope.attributes[value.name()] = &value;
    for (int i = 0; i < body.input_size(); ++i)
      scope.tensors[body.input(i)] = i < call.input_size() ? call.input(i) : "";
    for (int i = 0; i < call.output_size(); ++i) {
      if (call.output(i).empty() || scope.tensors.emplace(body.output(i), call.output(i)).second) continue;
      onnx::NodeProto& copy = *nodes.Add();  // This output is also an input, or another output.
      count_node();
      copy.set_op_type("Identity");
      copy.add_input(body.output(i));
      rename(*copy.mutable_input(0), scope);
      copy.add_output(call.output(i));
    }
    for (onnx::NodeProto node : body.node()) {
      bind(node, scope);
      append(std::move(node), nodes);
    }
    callers_.pop_back();
  }

  void rename(std::string& tensor, const CallScope& scope) {
    const auto found = scope.tensors.find(tensor);
    tensor = found == scope.tensors.end() ? fmt::format("{}#{}", tensor, scope.number) : found->second;
    spend(tensor.size());
  }

  void bind(onnx::NodeProto& node, const CallScope& scope) {
    count_node();
    for (std::string& input : *node.mutable_input()) rename(input, scope);
    for (std::string& output : *node.mutable_output()) rename(output, scope);
    if (!node.name().empty()) {
      const std::string& caller = scope.call.name();
      node.set_name(caller.empty() ? fmt::format("{}#{}", node.name(), scope.number)
                                   : caller + "/" + node.name());
      spend(node.name().size());
    }
    google::protobuf::RepeatedPtrField<onnx::AttributeProto> given;
    given.Swap(node.mutable_attribute());
    for (onnx::AttributeProto& attribute : given) {
      if (attribute.ref_attr_name().empty()) {
        if (attribute.has_g()) bind(*attribute.mutable_g(), scope);
        *node.add_attribute() = std::move(attribute);
      } else if (const auto found = scope.attributes.find(attribute.ref_attr_name());
                 found != scope.attributes.end()) {
        spend(found->second->ByteSizeLong());
        (*node.add_attribute() = *found->second).set_name(attribute.name());
      }
    }
  }

  void bind(onnx::GraphProto& graph, const CallScope& scope) {
    for (auto& input : *graph.mutable_input()) rename(*input.mutable_name(), scope);
    for (auto& output : *graph.mutable_output()) rename(*output.mutable_name(), scope);
    for (auto& tensor : *graph.mutable_initializer()) rename(*tensor.mutable_name(), scope);
    for (auto& node : *graph.mutable_node()) bind(node, scope);
  }

  // Into a function, or with none into a subgraph.
  void descend(const onnx::FunctionProto* function) {
    if (function && std::ranges::count(callers_, function) > 0)
      refuse("the function '{}' calls itself, which ONNX forbids; export the model without functions",
             function->name());
    if (callers_.size() == max_call_depth)
      refuse("its functions are nested past the limit of {} levels; export it without functions",
             max_call_depth);
    callers_.push_back(function);
  }

  void count_node() {
    if (++inlined_nodes_ > max_inlined_nodes)
      refuse("its functions expand past the limit of {} nodes; export a smaller model", max_inlined_nodes);
  }

  void spend(size_t bytes) {
    bytes_left_ -= static_cast<int64_t>(bytes);
    if (bytes_left_ >= 0) return;
    refuse(
        "its functions expand past the limit of {} bytes, and {} more for each byte of the file; export it "
        "without functions",
        free_inlined_bytes, inlined_bytes_per_byte);
  }

  std::map<Key, LocalFunction> functions_;
  std::vector<const onnx::FunctionProto*> callers_;
  int64_t bytes_left_;
  int64_t calls_ = 0, inlined_nodes_ = 0;
};

}  // namespace

void inline_functions(onnx::ModelProto& model) {
  if (model.functions_size() > 0) FunctionInliner(model).inline_calls(*model.mutable_graph());
}

}  // namespace nngen::onnx_import
