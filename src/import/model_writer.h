#pragma once

#include "import/onnx/model.h"

namespace nngen {

using Names = std::vector<std::string>;
using NodeAttributes = std::map<std::string, onnx_import::Attribute>;

// Thrown for a sound use of an operator that we cannot translate. It is refused only if an output needs it.
struct UnsupportedUse {
  std::string what;  // Follows "OPERATOR with".
};

// Spells another format's operators as ONNX nodes. A tensor is its name.
class ModelWriter {
 public:
  ModelWriter();

  onnx_import::ParsedModel model;

  // The name itself if it is still free.
  std::string unique_name(const std::string& name);

  // The nodes and tensors that follow are named after this operator of the file.
  void begin_operator(const std::string& name);

  std::string node(const std::string& type, const Names& inputs, const NodeAttributes& attributes = {});
  Names nodes(const std::string& type, const Names& inputs, size_t outputs, const NodeAttributes& attributes);
  // Gives `value` its name in the file.
  void define(const std::string& name, const std::string& value);

  std::string constant(const Operand& value);
  std::string scalar(float value) { return constant(Operand::scalar(value)); }
  std::string integer(int64_t value) { return constant(Operand::constant(IntegerTensor{{}, {value}})); }
  std::string list(const Shape& values);

  std::string transpose(const std::string& x, const Shape& permutation);
  std::string clip(const std::string& x, float low, float high);
  std::string slice(const std::string& x, int64_t axis, int64_t start, int64_t end, int64_t step = 1);

 private:
  std::map<std::string, int> uses_;
  std::string operator_;
  std::string last_result_;  // Which nothing has read yet.
};

}  // namespace nngen
