#include <algorithm>
#include <cmath>

#include "base/rows.h"
#include "import/integer_arithmetic.h"
#include "import/logic.h"
#include "import/numbering.h"
#include "import/onnx/call.h"
#include "io/half.h"

namespace nngen::onnx_import {
namespace {

int64_t wrap_to_type(int64_t value, ElementType type) {
  switch (type) {
    case ElementType::int8:
      return static_cast<int8_t>(value);
    case ElementType::uint8:
      return static_cast<uint8_t>(value);
    case ElementType::int16:
      return static_cast<int16_t>(value);
    case ElementType::uint16:
      return static_cast<uint16_t>(value);
    case ElementType::int4:
      return ((value & 15) ^ 8) - 8;
    case ElementType::uint4:
      return value & 15;
    case ElementType::int32:
      return static_cast<int32_t>(value);
    default:
      return value;
  }
}

Operand cast_to(GraphBuilder& builder, const Operand& x, ElementType type) {
  if (!x.is_constant()) return cast_computed(builder, x, type);
  if (!is_integer_type(type)) {
    FloatTensor reals = *x.as_reals();
    if (type == ElementType::float16) {
      for (float& value : reals.data) value = static_cast<float>(Half::nearest(value));
    }
    return Operand::constant(std::move(reals), type);
  }
  if (x.reals && !std::ranges::all_of(x.reals->data, [](float value) { return std::abs(value) < 0x1p63F; })) {
    refuse("a constant is too large for an integer");
  }
  IntegerTensor integers = x.integers ? *x.integers : cast_tensor<int64_t>(*x.reals);
  for (int64_t& value : integers.data) value = wrap_to_type(value, type);
  return Operand::constant(std::move(integers), type);
}

// These concern only 8-bit floats, which are refused as types.
void accept_float8_attributes(Call& call) {
  call.flag("saturate");
  call.attribute<std::string>("round_mode");
}

Results convert_cast(Call& call) {
  accept_float8_attributes(call);
  const auto to = call.required<int64_t>("to");
  if (to == boolean_data_type)
    return {compare(call.builder, Relation::not_equal, call.input(0), whole_number(0))};
  const auto type = element_type(to);
  if (!type) refuse("a cast to {} is not supported", data_type_name(to));
  return {cast_to(call.builder, call.input(0), *type)};
}

Results convert_cast_like(Call& call) {
  accept_float8_attributes(call);
  return {cast_to(call.builder, call.input(0), call.input(1).type)};
}

}  // namespace

Converters cast_converters() {
  return {
      {"Cast", convert_cast},
      {"CastLike", convert_cast_like},
  };
}

}  // namespace nngen::onnx_import
