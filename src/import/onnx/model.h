#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "base/metadata.h"
#include "import/budget.h"
#include "import/operand.h"

namespace onnx {
class ModelProto;
}

// An ONNX file as plain data, which keeps protobuf out of the converters.
namespace nngen::onnx_import {

// Something that we cannot represent. It is refused only if an output needs it.
struct Unreadable {
  std::string reason;
  bool is_sound = false;  // Only its type is foreign to us, so the host can use it.
};

struct ParsedModel;
using Subgraph = std::shared_ptr<const ParsedModel>;  // Its inputs include the outer tensors that it reads.

using Attribute = std::variant<Unreadable, int64_t, float, std::string, Shape, std::vector<float>,
                               std::vector<std::string>, Operand, Subgraph>;

struct ModelNode {
  std::string name;  // Never empty.
  std::string type;  // With its domain in front, unless that is ONNX's own.
  // An optional one that is left out is empty. The inputs end in the outer tensors that subgraphs read.
  std::vector<std::string> inputs, outputs;
  std::map<std::string, Attribute> attributes;
  bool holds_booleans = false;  // In a tensor among its attributes.
};

struct ModelPort {
  std::string name;
  std::optional<ElementType> type;  // None if undeclared or unsupported.
  std::optional<Shape> shape;       // With dynamic_size for a dimension left open.
  std::optional<DetectionHead> head;
};

constexpr int64_t dynamic_size = -1;

struct ParsedModel {
  int64_t opset = 0;
  std::vector<ModelNode> nodes;
  std::map<std::string, std::variant<Unreadable, Operand>> initializers;
  std::vector<ModelPort> inputs;  // Without those that have an initializer.
  std::vector<ModelPort> outputs;
  ImportBudget budget;  // What reading the file has left.
  Metadata metadata;
  // Of an ONNX file, for writing host parts: its graph has `nodes`, in their order.
  std::shared_ptr<const onnx::ModelProto> source;
};

ParsedModel read_model(const std::filesystem::path& path, ImportBudget budget = {});
ParsedModel decode_model(const std::string& bytes);

// For a TensorProto.DataType. Booleans are held as uint8.
std::optional<ElementType> element_type(int64_t data_type);
std::string data_type_name(int64_t data_type);
constexpr int64_t boolean_data_type = 9;

}  // namespace nngen::onnx_import
