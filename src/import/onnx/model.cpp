#include "import/onnx/model.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/integers.h"
#include "base/rows.h"
#include "graph/shape_rules.h"
#include "import/onnx/functions.h"
#include "import/onnx/side_files.h"
#include "io/half.h"

namespace nngen::onnx_import {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

constexpr int max_graph_nesting = 30;                         // Protobuf itself stops a little deeper.
constexpr int64_t uint4_data_type = 21, int4_data_type = 22;  // Newer than the schema that we build with.

struct ModelFiles {
  fs::path model;
  ImportBudget budget;
  std::map<fs::path, uint64_t> unread_bytes;  // Of each side file.
};

uint64_t byte_count(const std::string& text) {
  uint64_t count = 0;
  if (!(std::istringstream(text) >> count)) refuse("'{}' is not a number of bytes", text);
  return count;
}

std::string read_side_file(const TensorProto& tensor, ModelFiles& files, uint64_t size) {
  std::map<std::string, std::string> fields{{"offset", "0"}, {"length", std::to_string(size)}};
  for (const auto& entry : tensor.external_data()) fields[entry.key()] = entry.value();
  const std::string& location = fields["location"];
  if (files.model.empty()) refuse("its values are in the side file '{}'; give the model's path", location);
  const fs::path path = find_side_file(files.model, location);
  const uint64_t file_size = fs::file_size(path), offset = byte_count(fields["offset"]);
  if (byte_count(fields["length"]) != size || offset > file_size || size > file_size - offset) {
    refuse("its side file '{}' does not hold its {} bytes", location, size);
  }
  const auto [unread, is_new] = files.unread_bytes.try_emplace(path, file_size);
  if (is_new) files.budget.allow_for_file(file_size);
  // Tensors may share their bytes, and each reading of a byte may take eight of memory.
  const uint64_t fresh = std::min(size, unread->second);
  files.budget.spend(sizeof(int64_t) * (size - fresh));
  unread->second -= fresh;
  std::string bytes(size, 0);
  if (!std::ifstream(path, std::ios::binary).seekg(offset).read(bytes.data(), size)) {
    refuse("its side file '{}' cannot be read", location);
  }
  return bytes;
}

// The elements lie in a side file, in raw_data as Stored, or in the typed field.
template <typename Element, typename Stored, typename Field>
Tensor<Element> decode_elements(const TensorProto& proto, const Field& field, ModelFiles& files,
                                int64_t packed_together = 1) {
  Tensor<Element> tensor{Shape(proto.dims().begin(), proto.dims().end())};
  check_size_limits(tensor.shape);
  const size_t count = ceil_div(element_count(tensor.shape), packed_together);
  const bool external = proto.data_location() == TensorProto::EXTERNAL;
  const std::string side = external ? read_side_file(proto, files, count * sizeof(Stored)) : "";
  const std::string& bytes = external ? side : proto.raw_data();
  if (bytes.empty() ? field.size() != count : bytes.size() != count * sizeof(Stored)) {
    refuse("its data does not match its shape of {}", shape_text(tensor.shape));
  }
  const auto element = [raw = bytes.data()](int64_t i) {
    Stored stored;
    std::memcpy(&stored, raw + i * sizeof stored, sizeof stored);
    return static_cast<Element>(stored);
  };
  tensor.data.resize(count);
  if (bytes.empty()) {
    for (size_t i = 0; i < count; ++i) tensor.data[i] = static_cast<Element>(static_cast<Stored>(field[i]));
  } else {
    fill_row(tensor.data.data(), count, element);
  }
  return tensor;
}

// Two to a byte, the first in its low half.
IntegerTensor decode_nibbles(const TensorProto& proto, ModelFiles& files, bool is_signed) {
  const auto bytes = decode_elements<uint8_t, uint8_t>(proto, proto.int32_data(), files, 2);
  const int sign = is_signed ? 8 : 0;
  IntegerTensor tensor{bytes.shape};
  tensor.data.resize(element_count(tensor.shape));
  for (size_t i = 0; i < tensor.data.size(); ++i)
    tensor.data[i] = (((bytes.data[i / 2] >> (i % 2 * 4)) & 15) ^ sign) - sign;
  return tensor;
}

Operand decode_tensor(const TensorProto& proto, ModelFiles& files) {
  const auto type = element_type(proto.data_type());
  if (!type) refuse("its element type {} is not supported", data_type_name(proto.data_type()));
  const auto integers = [&]<typename Stored>(Stored, const auto& field) {
    return Operand::constant(decode_elements<int64_t, Stored>(proto, field, files), *type);
  };
  using enum ElementType;
  switch (*type) {
    case float32:
      return Operand::constant(decode_elements<float, float>(proto, proto.float_data(), files));
    case float64:
      return Operand::constant(decode_elements<float, double>(proto, proto.double_data(), files), *type);
    case int8:
      return integers(int8_t{}, proto.int32_data());
    case uint8:
      return integers(uint8_t{}, proto.int32_data());
    case int16:
      return integers(int16_t{}, proto.int32_data());
    case uint16:
      return integers(uint16_t{}, proto.int32_data());
    case int4:
    case uint4:
      return Operand::constant(decode_nibbles(proto, files, *type == int4), *type);
    case int32:
      return integers(int32_t{}, proto.int32_data());
    case int64:
      return integers(int64_t{}, proto.int64_data());
    case float16:
      break;
  }
  FloatTensor halves = decode_elements<float, uint16_t>(proto, proto.int32_data(), files);
  for (float& value : halves.data) value = static_cast<float>(Half{static_cast<uint16_t>(value)});
  return Operand::constant(std::move(halves), *type);
}

template <typename Variant>
Variant read_tensor(const TensorProto& proto, ModelFiles& files) {
  try {
    return decode_tensor(proto, files).stored();
  } catch (const InputError& error) {
    return Unreadable{error.what(),
                      !element_type(proto.data_type()) && proto.data_location() != TensorProto::EXTERNAL};
  }
}

ParsedModel read_graph(const onnx::GraphProto& graph, ModelFiles& files);

Attribute read_attribute(const onnx::AttributeProto& proto, ModelFiles& files) {
  switch (proto.type()) {
    case onnx::AttributeProto::INT:
      return proto.i();
    case onnx::AttributeProto::FLOAT:
      return proto.f();
    case onnx::AttributeProto::STRING:
      return proto.s();
    case onnx::AttributeProto::INTS:
      return Shape(proto.ints().begin(), proto.ints().end());
    case onnx::AttributeProto::FLOATS:
      return std::vector<float>(proto.floats().begin(), proto.floats().end());
    case onnx::AttributeProto::STRINGS:
      return std::vector<std::string>(proto.strings().begin(), proto.strings().end());
    case onnx::AttributeProto::TENSOR:
      return read_tensor<Attribute>(proto.t(), files);
    case onnx::AttributeProto::GRAPH:
      return std::make_shared<const ParsedModel>(read_graph(proto.g(), files));
    default:
      return Unreadable{"its type is not supported"};
  }
}

bool is_own_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

template <typename Proto>
int64_t own_opset(const Proto& proto) {
  int64_t version = 0;
  for (const auto& opset : proto.opset_import()) {
    if (is_own_domain(opset.domain())) version = std::max(version, opset.version());
  }
  return version;
}

std::string qualified_type(const onnx::NodeProto& node) {
  const std::string& domain = node.domain();
  if (is_own_domain(domain)) return node.op_type();
  const bool is_older_qonnx = domain == "onnx.brevitas" || domain == "finn.custom_op.general";
  return (is_older_qonnx ? "qonnx.custom_op.general" : domain) + "." + node.op_type();
}

// What a subgraph reads and does not define becomes an input, of both the subgraph and its node.
Subgraph capture_outer_tensors(ParsedModel subgraph, ModelNode& owner) {
  std::set<std::string> outer;
  for (const ModelPort& output : subgraph.outputs) outer.insert(output.name);
  for (const ModelNode& node : subgraph.nodes) outer.insert(node.inputs.begin(), node.inputs.end());
  outer.erase("");
  for (const ModelPort& input : subgraph.inputs) outer.erase(input.name);
  for (const auto& [name, tensor] : subgraph.initializers) outer.erase(name);
  for (const ModelNode& node : subgraph.nodes) {
    for (const std::string& output : node.outputs) outer.erase(output);
  }
  for (const std::string& name : outer) {
    subgraph.inputs.push_back({name});
    owner.inputs.push_back(name);
  }
  return std::make_shared<const ParsedModel>(std::move(subgraph));
}

ModelNode read_node(const onnx::NodeProto& proto, ModelFiles& files) {
  ModelNode node{proto.name(),
                 qualified_type(proto),
                 {proto.input().begin(), proto.input().end()},
                 {proto.output().begin(), proto.output().end()}};
  if (node.name.empty()) node.name = node.type + "_" + (node.outputs.empty() ? "" : node.outputs.front());
  for (const auto& attribute : proto.attribute()) {
    Attribute& value = node.attributes[attribute.name()] = read_attribute(attribute, files);
    node.holds_booleans |= attribute.t().data_type() == TensorProto::BOOL;
    if (auto* subgraph = std::get_if<Subgraph>(&value)) *subgraph = capture_outer_tensors(**subgraph, node);
  }
  return node;
}

ModelPort read_port(const onnx::ValueInfoProto& proto) {
  const auto& tensor = proto.type().tensor_type();
  ModelPort port{proto.name(), element_type(tensor.elem_type())};
  if (!tensor.has_shape()) return port;
  Shape& shape = port.shape.emplace();
  for (const auto& size : tensor.shape().dim())
    shape.push_back(size.has_dim_value() ? size.dim_value() : dynamic_size);
  return port;
}

ParsedModel read_graph(const onnx::GraphProto& graph, ModelFiles& files) {
  ParsedModel model;
  for (const auto& tensor : graph.initializer()) {
    model.initializers[tensor.name()] = read_tensor<std::variant<Unreadable, Operand>>(tensor, files);
  }
  for (const auto& sparse : graph.sparse_initializer()) {
    model.initializers[sparse.values().name()] =
        Unreadable{"sparse tensors are not supported; export it dense"};
  }
  for (const auto& node : graph.node()) model.nodes.push_back(read_node(node, files));
  for (const auto& input : graph.input()) {
    if (!model.initializers.contains(input.name())) model.inputs.push_back(read_port(input));
  }
  for (const auto& output : graph.output()) model.outputs.push_back(read_port(output));
  return model;
}

void check_nesting(const onnx::GraphProto& graph, int depth) {
  if (depth > max_graph_nesting)
    refuse("its graphs are nested past the limit of {} levels; export it with fixed shapes, which need no If",
           max_graph_nesting);
  for (const auto& node : graph.node()) {
    for (const auto& attribute : node.attribute()) {
      if (attribute.has_g()) check_nesting(attribute.g(), depth + 1);
    }
  }
}

}  // namespace

std::string data_type_name(int64_t data_type) {
  if (data_type > INT_MAX || data_type < 0 || !TensorProto::DataType_IsValid(data_type))
    return fmt::format("number {}", data_type);
  return TensorProto::DataType_Name(static_cast<TensorProto::DataType>(data_type));
}

std::optional<ElementType> element_type(int64_t data_type) {
  using enum ElementType;
  static const std::map<int64_t, ElementType> types{
      {TensorProto::FLOAT, float32}, {TensorProto::FLOAT16, float16}, {TensorProto::DOUBLE, float64},
      {TensorProto::INT8, int8},     {TensorProto::UINT8, uint8},     {TensorProto::BOOL, uint8},
      {TensorProto::INT16, int16},   {TensorProto::INT32, int32},     {TensorProto::INT64, int64},
      {TensorProto::UINT16, uint16}, {uint4_data_type, uint4},        {int4_data_type, int4}};
  static_assert(boolean_data_type == TensorProto::BOOL);
  const auto found = types.find(data_type);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

namespace {

// A model in memory has no `path`, and so no side files.
ParsedModel parse_model(std::istream& file, const fs::path& path, ImportBudget budget) {
  const auto source = std::make_shared<onnx::ModelProto>();
  onnx::ModelProto& proto = *source;
  const bool is_whole = proto.ParseFromIstream(&file);
  if (is_whole) inline_functions(proto);
  check_nesting(proto.graph(), 0);
  if (!is_whole || !proto.has_graph()) {
    refuse("this is not an ONNX model, or it is cut short; export the model as ONNX again");
  }
  ModelFiles files{path, budget};
  ParsedModel model = read_graph(proto.graph(), files);
  model.budget = files.budget;
  model.source = source;
  for (const auto& entry : proto.metadata_props()) model.metadata[entry.key()] = entry.value();
  model.opset = own_opset(proto);
  for (const auto& function : proto.functions()) {
    if (model.opset == 0) model.opset = own_opset(function);  // The graph itself may hold only calls.
  }
  if (model.opset == 0) refuse("the model names no ONNX opset, or it is cut short; export it again");
  return model;
}

}  // namespace

ParsedModel read_model(const fs::path& path, ImportBudget budget) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("the file cannot be opened; check its permissions");
  budget.allow_for_file(fs::file_size(path));
  return parse_model(file, path, budget);
}

ParsedModel decode_model(const std::string& bytes) {
  std::istringstream stream(bytes);
  ImportBudget budget;
  budget.allow_for_file(bytes.size());
  return parse_model(stream, {}, budget);
}

}  // namespace nngen::onnx_import
