#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>

#include "nngen/tensor.h"

namespace onnx {
class ModelProto;
}

namespace nngen {

// Writes a small ONNX model. Methods that make a tensor return its name.
class OnnxWriter {
 public:
  using Attributes = std::map<std::string, std::variant<int, float, std::string, Shape>>;
  using Names = std::vector<std::string>;

  explicit OnnxWriter(const std::string& name, const std::string& description = {}, int opset = 13);
  ~OnnxWriter();

  std::string input(const std::string& name, const Shape& shape);  // A negative size is dynamic.
  void output(const std::string& name, const Shape& shape);
  std::string floats(const FloatTensor& tensor);
  std::string integers(const Shape& values);
  // The node is named after its type and position, and so is its result unless `result` is given.
  std::string node(const std::string& type, const Names& inputs, const Attributes& attributes = {},
                   const std::string& result = {});

  std::string bytes() const;

 private:
  std::unique_ptr<onnx::ModelProto> model_;
};

}  // namespace nngen
