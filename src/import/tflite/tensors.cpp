#include "import/tflite/tensors.h"

#include <algorithm>

#include "import/tflite/constants.h"

namespace nngen::tflite_import {
namespace {

bool is_zero_point_of(format::Type type, int64_t value) {
  if (type == format::Type::UINT8) return std::in_range<uint8_t>(value);
  if (type == format::Type::INT16) return std::in_range<int16_t>(value);
  return std::in_range<int8_t>(value);
}

}  // namespace

FileTensors::FileTensors(std::string_view bytes, const format::File& file, const format::Subgraph& graph,
                         ModelWriter& writer)
    : bytes_(bytes), file_(file), graph_(graph), writer_(writer) {
  name_tensors();
  for (const int64_t index : elements(graph.inputs())) computed_[index] = nullptr;
  if (!graph.operators()) return;
  for (const format::Operator* op : *graph.operators()) {
    for (const int64_t index : elements(op->outputs())) computed_[index] = op;
  }
}

// Names may be missing or repeated. The model's ports keep theirs.
void FileTensors::name_tensors() {
  names_.resize(graph_.tensors() ? graph_.tensors()->size() : 0);
  Shape all(names_.size());
  std::iota(all.begin(), all.end(), 0);
  for (const Shape& indices : {elements(graph_.inputs()), elements(graph_.outputs()), all}) {
    for (const int64_t index : indices) {
      const std::string given = flatbuffers::GetString(at(index).name());
      if (names_[index].empty())
        names_[index] = writer_.unique_name(given.empty() ? fmt::format("tensor_{}", index) : given);
    }
  }
}

const std::string& FileTensors::name(int64_t index) const {
  at(index);
  return names_[index];
}

Shape FileTensors::declared_shape(int64_t index) const {
  const Shape signature = elements(at(index).signature());
  return signature.empty() ? elements(at(index).shape()) : signature;
}

onnx_import::ModelPort FileTensors::port(int64_t index) const {
  return {name(index), element_type(at(index).type()), declared_shape(index)};
}

bool FileTensors::is_quantized(int64_t index) const {
  const format::Quantization* quantization = at(index).quantization();
  const auto type = element_type(at(index).type());
  if (!quantization || !type || !is_integer_type(*type) || at(index).type() == format::Type::BOOL)
    return false;
  if (quantization->scheme() != 0) throw UnsupportedUse{"blockwise or custom quantization"};
  const std::vector<float> scales = elements<float>(quantization->scale());
  const bool may_be_index = type == ElementType::int32 || type == ElementType::int64;
  return !scales.empty() && !(may_be_index && scales == std::vector<float>{0});  // Some writers' "none".
}

bool FileTensors::holds_reals(int64_t index) const {
  const auto type = element_type(at(index).type());
  return (type && !is_integer_type(*type)) || is_quantized(index);
}

CodeScales FileTensors::scales(int64_t index) const {
  const format::Quantization& quantization = *at(index).quantization();
  CodeScales result{elements<float>(quantization.scale()), elements(quantization.zero_point())};
  if (result.zeros.empty()) result.zeros = {0};
  // Older converters give a depthwise layer's bias the axis of its weights.
  if (result.scales.size() > 1 && declared_shape(index).size() != 1) result.axis = quantization.axis();
  return result;
}

const format::Operator* FileTensors::producer(int64_t index) const {
  return is_computed(index) ? computed_.at(index) : nullptr;
}

std::string_view FileTensors::data(int64_t index) const {
  if (at(index).external_buffer() != 0) refuse("its data is in another file; export the model as one file");
  if (at(index).buffer() == 0) return {};  // The format's empty buffer.
  const format::Buffer& buffer = entry(file_.buffers(), at(index).buffer(), "buffer");
  if (buffer.offset() <= 1) return bytes_of(buffer.data());
  if (buffer.offset() > bytes_.size() || buffer.size() > bytes_.size() - buffer.offset())
    refuse("its data lies past the end of the file, which is cut short");
  return bytes_.substr(buffer.offset(), buffer.size());
}

const Operand* FileTensors::constant(int64_t index) {
  if (is_computed(index)) return nullptr;
  const auto [found, is_new] = writer_.model.initializers.try_emplace(name(index));
  if (is_new) {
    try {
      // Tensors may share a buffer, and a sparse one may be of any size.
      ImportBudget& budget = writer_.model.budget;
      budget.spend(at(index).sparsity() ? 2 * visited_elements(elements(at(index).shape()))
                                        : std::ssize(data(index)));
      found->second = decode_constant(at(index), data(index));
    } catch (const InputError& error) {
      found->second = onnx_import::Unreadable{error.what()};
    }
  }
  return std::get_if<Operand>(&found->second);
}

std::string FileTensors::stored(int64_t index) {
  constant(index);
  return name(index);
}

void FileTensors::add_coding(const char* type, int64_t index, const CodeScales& meaning,
                             const std::string& from, const std::string& to) {
  const format::Tensor& tensor = at(index);
  const auto& [scales, zeros, axis] = meaning;
  for (const int64_t zero : zeros) {
    if (!is_zero_point_of(tensor.type(), zero))
      refuse("the zero point {} of the tensor '{}' is out of range; quantize the model again", zero,
             name(index));
  }
  const std::string scale = writer_.unique_name(name(index) + "/scale"),
                    zero = writer_.unique_name(name(index) + "/zero_point");
  writer_.model.initializers[scale] = Operand::constant(FloatTensor{{std::ssize(scales)}, scales});
  writer_.model.initializers[zero] = Operand::constant(
      IntegerTensor{{std::ssize(zeros)}, zeros}, element_type(tensor.type()).value_or(ElementType::int8));
  writer_.model.nodes.push_back({name(index), type, {from, scale, zero}, {to}, {{"axis", axis}}});
}

std::string FileTensors::reals(int64_t index) {
  if (!is_quantized(index)) return stored(index);
  std::string& result = dequantized_[index];
  if (result.empty()) {
    result = writer_.unique_name(name(index) + "/dequantized");
    add_coding("DequantizeLinear", index, scales(index), stored(index), result);
  }
  return result;
}

// The same codes, by way of their declared meaning: an input takes its grid from what reads it.
std::string FileTensors::recoded(int64_t index, const CodeScales& meaning) {
  const CodeScales declared = scales(index);
  const float scale = meaning.scales.front();
  const float shift = static_cast<float>(declared.zeros.front()) - static_cast<float>(meaning.zeros.front());
  const std::string scaled =
      writer_.node("Mul", {reals(index), writer_.scalar(scale / declared.scales.front())});
  const std::string shifted = writer_.node("Add", {scaled, writer_.scalar(shift * scale)});
  std::string codes = writer_.unique_name(name(index) + "/recoded");
  add_coding("QuantizeLinear", index, meaning, shifted, codes);
  return codes;
}

std::string FileTensors::reals(int64_t index, const CodeScales& meaning) {
  if (is_quantized(index) && meaning == scales(index)) return reals(index);
  const bool has_grid = is_computed(index) && is_quantized(index) && scales(index).scales.size() == 1;
  const std::string codes = has_grid && meaning.scales.size() == 1 ? recoded(index, meaning) : stored(index);
  std::string result = writer_.unique_name(name(index) + "/dequantized");
  add_coding("DequantizeLinear", index, meaning, codes, result);
  return result;
}

void FileTensors::define(int64_t index, const std::string& reals) {
  if (is_quantized(index)) {
    add_coding("QuantizeLinear", index, scales(index), reals, name(index));
  } else {
    writer_.define(name(index), reals);
  }
}

}  // namespace nngen::tflite_import
