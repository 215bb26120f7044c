#include "import/tflite/operation.h"

#include <algorithm>

namespace nngen::tflite_import {
namespace {

[[noreturn]] void refuse_unscaled(const std::string& tensor) {
  refuse("the integer tensor '{}' has no scale; quantize the model again", tensor);
}

const void* empty_table() {
  static const flatbuffers::DetachedBuffer buffer = [] {
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(flatbuffers::Offset<flatbuffers::Table>(builder.EndTable(builder.StartTable())));
    return builder.Release();
  }();
  return flatbuffers::GetRoot<flatbuffers::Table>(buffer.data());
}

}  // namespace

std::string operator_type(const format::File& file, const format::Operator& op) {
  const format::Code& code = entry(file.codes(), op.code(), "operator code");
  const auto builtin = std::max(code.code(), static_cast<format::Builtin>(code.short_code()));
  if (builtin == format::Builtin::CUSTOM) return "custom " + flatbuffers::GetString(code.custom_name());
  const std::string name = EnumNameBuiltin(builtin);
  return name.empty() ? fmt::format("built-in {}", static_cast<int>(builtin)) : name;
}

Operation::Operation(const format::File& file, const format::Operator& op, FileTensors& tensors,
                     ModelWriter& model_writer)
    : writer(model_writer),
      file_(file),
      op_(op),
      tensors_(tensors),
      inputs_(elements(op.inputs())),
      outputs_(elements(op.outputs())) {}

int64_t Operation::tensor(size_t input) const {
  if (!has(input)) refuse("input {} is missing", input);
  return inputs_[input];
}

std::string Operation::values(size_t input) {
  const int64_t index = tensor(input);
  if (passes_codes_ && tensors_.is_quantized(index) && type(input) == result_type()) {
    // Scales for each channel follow their channels, wherever those are moved.
    if (const auto meaning = result_scales(); meaning && meaning->scales.size() == 1)
      return values(input, *meaning);
  }
  if (tensors_.holds_reals(index)) {
    reads_reals_ = true;
  } else if (tensors_.holds_reals(outputs_.front())) {
    refuse_unscaled(tensors_.name(index));
  }
  return tensors_.reals(index);
}

std::string Operation::values(size_t input, const CodeScales& meaning) {
  reads_reals_ = true;
  return tensors_.reals(tensor(input), meaning);
}

std::string Operation::numbers(size_t input) {
  return scales(input) ? tensors_.reals(tensor(input), {{1}, {0}}) : stored(input);
}

std::string Operation::result_from_numbers(const std::string& x) {
  const auto meaning = result_scales();
  if (!meaning) return x;
  if (meaning->scales.size() != 1) throw UnsupportedUse{"a scale for each channel"};
  return node("Mul", {node("Sub", {x, writer.scalar(meaning->zeros.front())}),
                      writer.scalar(meaning->scales.front())});
}

Names Operation::all_values() {
  Names all{values(0)};
  for (size_t input = 1; input < inputs_.size(); ++input) all.push_back(values(input));
  return all;
}

Shape Operation::integers(size_t input) {
  const Operand* operand = constant(input);
  if (operand) return operand->as_integers().data;
  if (tensors_.is_computed(tensor(input))) throw UnsupportedUse{fmt::format("a computed input {}", input)};
  const std::string name = stored(input);
  refuse("tensor '{}': {}", name,
         std::get<onnx_import::Unreadable>(writer.model.initializers.at(name)).reason);
}

int64_t Operation::integer(size_t input) {
  const Shape all = integers(input);
  if (all.size() != 1) refuse("input {} must be a single value", input);
  return all.front();
}

std::optional<CodeScales> Operation::scales_of(int64_t index) const {
  return tensors_.is_quantized(index) ? std::optional(tensors_.scales(index)) : std::nullopt;
}

int64_t Operation::size(size_t input, size_t axis) const {
  const Shape shape = tensors_.declared_shape(tensor(input));
  return axis < shape.size() && shape[axis] > 0 ? shape[axis] : onnx_import::dynamic_size;
}

std::optional<Operation> Operation::producer(size_t input, const std::string& type) const {
  const format::Operator* op = tensors_.producer(tensor(input));
  if (!op || operator_type(file_, *op) != type) return std::nullopt;
  return Operation(file_, *op, tensors_, writer);
}

const void* Operation::options_table(format::Options type) const {
  if (op_.options_type() == format::Options::NONE || !op_.options()) return empty_table();
  if (op_.options_type() != type) refuse("it has the options of another operator");
  return op_.options();
}

std::string Operation::activate(const std::string& x, format::Activation activation) {
  switch (activation) {
    case format::Activation::NONE:
      return x;
    case format::Activation::RELU:
      return node("Relu", {x});
    case format::Activation::RELU_N1_TO_1:
      return writer.clip(x, -1, 1);
    case format::Activation::RELU6:
      return writer.clip(x, 0, 6);
    default:  // TFLite's own kernels disagree on these: most skip them.
      throw UnsupportedUse{fmt::format("the fused activation {}", static_cast<int>(activation))};
  }
}

void Operation::define_results(const Names& results) {
  if (results.size() != outputs_.size()) refuse("it has {} outputs, not {}", outputs_.size(), results.size());
  for (const int64_t index : outputs_) {
    using enum format::Type;
    const format::Type type = tensors_.at(index).type();
    if (!tensors_.is_quantized(index) && reads_reals_ && (type == INT8 || type == UINT8 || type == INT16))
      refuse_unscaled(tensors_.name(index));
  }
  for (size_t i = 0; i < results.size(); ++i) tensors_.define(outputs_[i], results[i]);
}

Translator same_as(const char* type) {
  return [type](Operation& op) { return Names{op.node(type, op.all_values())}; };
}

Translator passing_codes(const Translator& translate) {
  return [translate](Operation& op) {
    op.pass_codes_on();
    return translate(op);
  };
}

Translators passing_codes(Translators translators) {
  for (auto& [type, translate] : translators) translate = passing_codes(translate);
  return translators;
}

const Translators& all_translators() {
  static const Translators table = [] {
    Translators all;
    for (const auto family :
         {elementwise_translators, indexing_translators, neural_translators, shape_translators})
      all.merge(family());
    return all;
  }();
  return table;
}

}  // namespace nngen::tflite_import
