#pragma once

#include "import/model_writer.h"
#include "import/tflite/format.h"

namespace nngen::tflite_import {

// What a tensor's codes stand for: one scale and zero point, or one for each position along `axis`.
struct CodeScales {
  std::vector<float> scales;
  Shape zeros;
  int64_t axis = 0;

  bool operator==(const CodeScales&) const = default;
};

// The tensors of a file's main subgraph, by their indices. A quantized tensor's name stands for its codes.
class FileTensors {
 public:
  FileTensors(std::string_view bytes, const format::File& file, const format::Subgraph& graph,
              ModelWriter& writer);

  const format::Tensor& at(int64_t index) const { return entry(graph_.tensors(), index, "tensor"); }
  const std::string& name(int64_t index) const;
  Shape declared_shape(int64_t index) const;  // With dynamic_size for a dimension left open.
  onnx_import::ModelPort port(int64_t index) const;

  bool is_computed(int64_t index) const { return computed_.contains(index); }
  bool is_quantized(int64_t index) const;
  bool holds_reals(int64_t index) const;   // As floats or as codes.
  CodeScales scales(int64_t index) const;  // Of a quantized tensor, as the file gives them.
  const format::Operator* producer(int64_t index) const;

  const Operand* constant(int64_t index);  // Null unless the file holds its data.
  std::string stored(int64_t index);
  std::string reals(int64_t index);
  std::string reals(int64_t index, const CodeScales& meaning);  // Whatever the file gives.
  void define(int64_t index, const std::string& reals);

 private:
  void name_tensors();
  std::string_view data(int64_t index) const;
  std::string recoded(int64_t index, const CodeScales& meaning);
  void add_coding(const char* type, int64_t index, const CodeScales& meaning, const std::string& from,
                  const std::string& to);

  std::string_view bytes_;
  const format::File& file_;
  const format::Subgraph& graph_;
  ModelWriter& writer_;
  Names names_;
  std::map<int64_t, const format::Operator*> computed_;  // Null for an input.
  std::map<int64_t, std::string> dequantized_;
};

}  // namespace nngen::tflite_import
