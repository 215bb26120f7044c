#include "import/tflite/constants.h"

#include <map>

#include "graph/shape_rules.h"
#include "import/tflite/sparse.h"
#include "io/half.h"

namespace nngen::tflite_import {
namespace {

// Two a byte, the low half first.
std::string widen_nibbles(std::string_view bytes, size_t count) {
  std::string wide;
  for (const char pair : bytes) {
    for (const int shift : {0, 4}) wide.push_back(static_cast<char>((((pair >> shift) & 15) ^ 8) - 8));
  }
  if (wide.size() == count + 1) wide.pop_back();
  return wide;
}

template <typename Element, typename Stored>
Tensor<Element> decode_elements(const format::Tensor& tensor, const Shape& shape, std::string_view bytes) {
  const Shape places = tensor.sparsity() ? stored_places(*tensor.sparsity(), shape) : Shape{};
  const size_t count = tensor.sparsity() ? places.size() : element_count(shape);
  if (bytes.size() != count * sizeof(Stored))
    refuse("its data does not match its shape of {}", shape_text(shape));
  Tensor<Element> result{shape, std::vector<Element>(element_count(shape))};
  for (size_t i = 0; i < count; ++i) {
    Stored stored;
    std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
    result.data[places.empty() ? i : places[i]] = static_cast<Element>(stored);
  }
  return result;
}

}  // namespace

std::optional<ElementType> element_type(format::Type type) {
  using enum ElementType;
  using enum format::Type;
  static const std::map<format::Type, ElementType> types{
      {FLOAT16, float16}, {FLOAT32, float32}, {FLOAT64, float64}, {BOOL, uint8},  {UINT8, uint8},
      {INT4, int8},       {INT8, int8},       {INT16, int16},     {INT32, int32}, {INT64, int64}};
  const auto found = types.find(type);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

Operand decode_constant(const format::Tensor& tensor, std::string_view bytes) {
  const auto type = element_type(tensor.type());
  if (!type) refuse("its element type (number {}) is not supported", static_cast<int>(tensor.type()));
  const Shape shape = elements(tensor.shape());
  check_size_limits(shape);
  const auto reals = [&]<typename Stored>(Stored) {
    return Operand::constant(decode_elements<float, Stored>(tensor, shape, bytes), *type).stored();
  };
  const auto integers = [&]<typename Stored>(Stored, std::string_view data) {
    return Operand::constant(decode_elements<int64_t, Stored>(tensor, shape, data), *type);
  };
  using enum format::Type;
  switch (tensor.type()) {
    case FLOAT16:
      return reals(Half{});
    case FLOAT32:
      return reals(float{});
    case FLOAT64:
      return reals(double{});
    case INT4:
      return integers(int8_t{}, widen_nibbles(bytes, element_count(shape)));
    case INT8:
      return integers(int8_t{}, bytes);
    case INT16:
      return integers(int16_t{}, bytes);
    case INT32:
      return integers(int32_t{}, bytes);
    case INT64:
      return integers(int64_t{}, bytes);
    default:
      return integers(uint8_t{}, bytes);
  }
}

}  // namespace nngen::tflite_import
