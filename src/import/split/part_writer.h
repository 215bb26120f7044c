#pragma once

#include "import/split/survey.h"

namespace onnx {
class GraphProto;
class TensorProto;
}  // namespace onnx

namespace nngen::onnx_import {

// Makes ONNX files of some of a model's nodes, which it copies as they are.
class PartWriter {
 public:
  PartWriter(const ParsedModel& model, const SurveyedTensors& tensors);

  bool is_boolean(const std::string& input_or_initializer) const;
  std::optional<Shape> declared_shape(const std::string& inner_tensor) const;  // Only if it is fixed.

  // The part has its name, inputs and outputs; this gives it the rest but its moment and opcode.
  void write(HostPart& part, const std::vector<SurveyedNode>& nodes, HostFiles& files) const;

 private:
  void add_constants(onnx::GraphProto& graph, const std::vector<SurveyedNode>& nodes) const;
  std::string model_bytes(onnx::GraphProto graph) const;

  const ParsedModel& model_;
  const SurveyedTensors& tensors_;
  std::map<std::string, const onnx::TensorProto*> initializers_;
};

}  // namespace nngen::onnx_import
