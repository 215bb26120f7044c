#pragma once

#include <set>

#include "import/builder.h"
#include "import/import.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

// Converts a model node by node. A node that fails leaves its results undefined.
class ModelConverter {
 public:
  ModelConverter(const ParsedModel& model, const ImportOptions& options);

  const std::vector<const ModelNode*>& nodes() const { return nodes_; }  // Each after those that it reads.
  const std::vector<ModelPort>& outputs() const { return outputs_; }
  bool is_needed(const std::string& tensor) const { return readers_.contains(tensor); }
  const Operand* find(const std::string& tensor) const;
  double macs() const { return builder_.macs(); }

  // Returns why it cannot, which is empty if all that it lacks is an operand. Refuses a damaged model.
  std::optional<std::string> convert(const ModelNode& node);
  void define(const std::string& name, const Operand& operand);
  void define_input(const std::string& name, const Shape& shape, ElementType type);

  Graph finish() &&;

 private:
  bool convert_or_refuse(const ModelNode& node);

  const ParsedModel& model_;
  std::vector<ModelPort> outputs_;
  std::vector<const ModelNode*> nodes_;
  GraphBuilder builder_;
  std::map<std::string, std::set<std::string>> readers_;  // For each needed tensor, its readers' types.
  std::set<std::string> past_softmax_;
  std::map<std::string, Operand> tensors_;
};

std::string node_problem(const ModelNode& node, const std::string& problem);

}  // namespace nngen::onnx_import
