#pragma once

#include <functional>

#include "import/tflite/tensors.h"

namespace nngen::tflite_import {

// The name of a built-in operator, or "custom NAME".
std::string operator_type(const format::File& file, const format::Operator& op);

// One operator as its translator sees it. Inputs go by their positions.
class Operation {
 public:
  Operation(const format::File& file, const format::Operator& op, FileTensors& tensors,
            ModelWriter& model_writer);

  ModelWriter& writer;

  size_t input_count() const { return inputs_.size(); }
  size_t output_count() const { return outputs_.size(); }
  bool has(size_t input) const { return input < inputs_.size() && inputs_[input] != -1; }
  format::Type type(size_t input) const { return tensors_.at(tensor(input)).type(); }
  format::Type result_type() const { return tensors_.at(outputs_.front()).type(); }

  std::string values(size_t input);  // Dequantized, if they are codes.
  std::string values(size_t input, const CodeScales& meaning);
  Names all_values();
  std::string stored(size_t input) { return tensors_.stored(tensor(input)); }  // For shapes and indices.
  const Operand* constant(size_t input) { return tensors_.constant(tensor(input)); }
  Shape integers(size_t input);  // Which the file must hold.
  int64_t integer(size_t input);

  // Nothing unless the tensor is quantized.
  std::optional<CodeScales> scales(size_t input) const { return scales_of(tensor(input)); }
  std::optional<CodeScales> result_scales() const { return scales_of(outputs_.front()); }

  // For a kernel that ignores its inputs' scales: values() then reads their codes on the result's.
  void pass_codes_on() { passes_codes_ = true; }
  // For a kernel that calculates on the codes themselves: those of an input as floats, and back.
  std::string numbers(size_t input);
  std::string result_from_numbers(const std::string& x);

  // As the file declares them. A size that it leaves open or out is dynamic_size.
  int64_t rank(size_t input) const { return std::ssize(tensors_.declared_shape(tensor(input))); }
  int64_t size(size_t input, size_t axis) const;

  std::optional<Operation> producer(size_t input, const std::string& type) const;

  // Options that are left out have their defaults.
  template <typename Options>
  const Options& options() const {
    return *static_cast<const Options*>(options_table(format::OptionsTraits<Options>::enum_value));
  }
  std::string_view custom_options() const { return bytes_of(op_.custom_options()); }

  std::string node(const std::string& type, const Names& inputs, const NodeAttributes& attributes = {}) {
    return writer.node(type, inputs, attributes);
  }
  std::string activate(const std::string& x, format::Activation activation);
  std::string to_nchw(const std::string& x) { return writer.transpose(x, {0, 3, 1, 2}); }
  std::string to_nhwc(const std::string& x) { return writer.transpose(x, {0, 2, 3, 1}); }

  void define_results(const Names& results);

 private:
  int64_t tensor(size_t input) const;
  std::optional<CodeScales> scales_of(int64_t index) const;
  const void* options_table(format::Options type) const;

  const format::File& file_;
  const format::Operator& op_;
  FileTensors& tensors_;
  Shape inputs_, outputs_;
  bool reads_reals_ = false;
  bool passes_codes_ = false;
};

// Gives the operator's results, before any quantization.
using Translator = std::function<Names(Operation&)>;
using Translators = std::map<std::string, Translator>;

// The ONNX operator of this type on the same inputs.
Translator same_as(const char* type);

// The same operator, whose kernel passes codes on whatever scale its result names.
Translator passing_codes(const Translator& translate);
Translators passing_codes(Translators translators);

// The input of a PAD or PADV2, widened. With `as_nchw`, it is transposed first.
std::string padded_input(Operation& pad, bool as_nchw);

// Each family of operators has a file, which ends in its table.
Translators elementwise_translators();
Translators indexing_translators();
Translators neural_translators();
Translators shape_translators();

const Translators& all_translators();

}  // namespace nngen::tflite_import
