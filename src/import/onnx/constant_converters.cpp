// Operators that make constants, or that are supported on constants alone: a model's shape arithmetic.
#include <algorithm>
#include <cmath>

#include "import/onnx/call.h"
#include "ops/broadcast.h"
#include "ops/shape_rules.h"

namespace nngen::onnx_import {
namespace {

template <typename Element>
Operand list_constant(const std::vector<Element>& values, ElementType type) {
  return Operand::constant(Tensor<Element>{{std::ssize(values)}, values}, type);
}

Results convert_constant(Call& call) {
  if (const auto value = call.attribute<float>("value_float")) return {Operand::scalar(*value)};
  if (const auto value = call.attribute<int64_t>("value_int"))
    return {Operand::constant(IntegerTensor{{}, {*value}})};
  if (const auto values = call.attribute<Shape>("value_ints"))
    return {list_constant(*values, ElementType::int64)};
  if (const auto values = call.attribute<std::vector<float>>("value_floats"))
    return {list_constant(*values, ElementType::float32)};
  return {call.required<Operand>("value")};
}

Results convert_constant_of_shape(Call& call) {
  const Operand value = call.attribute<Operand>("value").value_or(Operand::scalar(0));
  return {call.builder.expand(call.builder.reshape(value, {}), call.input(0).as_integers().data)};
}

Results convert_shape(Call& call) {
  const Shape& shape = call.input(0).shape;
  const int64_t rank = std::ssize(shape);
  const auto bound = [&](int64_t index) {
    return std::clamp<int64_t>(index < 0 ? index + rank : index, 0, rank);
  };
  const int64_t start = bound(call.integer("start", 0)),
                end = std::max(start, bound(call.integer("end", rank)));
  return {list_constant(Shape(shape.begin() + start, shape.begin() + end), ElementType::int64)};
}

Results convert_size(Call& call) {
  return {Operand::constant(IntegerTensor{{}, {element_count(call.input(0).shape)}})};
}

template <typename Element>
Operand range_of(Element start, Element limit, Element delta, ElementType type) {
  const long double count = std::ceil((static_cast<long double>(limit) - start) / delta);
  if (delta == 0 || !(count <= max_tensor_elements)) refuse("the range is endless or too long");
  // A float range counts in float, as runtimes do.
  const long double size =
      std::is_integral_v<Element> ? count : std::ceil(static_cast<float>(limit - start) / delta);
  std::vector<Element> values(static_cast<size_t>(std::max(size, 0.0L)));
  for (size_t i = 0; i < values.size(); ++i) values[i] = start + static_cast<long double>(i) * delta;
  return list_constant(values, type);
}

Results convert_range(Call& call) {
  const auto scalar = [&](size_t index) { return call.builder.reshape(call.input(index), {}); };
  const Operand start = scalar(0), limit = scalar(1), delta = scalar(2);
  if (start.integers) {
    return {range_of(start.integers->data[0], limit.as_integers().data[0], delta.as_integers().data[0],
                     start.type)};
  }
  return {
      range_of(start.as_reals()->data[0], limit.as_reals()->data[0], delta.as_reals()->data[0], start.type)};
}

int64_t wrap_to_type(int64_t value, ElementType type) {
  switch (type) {
    case ElementType::int8:
      return static_cast<int8_t>(value);
    case ElementType::uint8:
      return static_cast<uint8_t>(value);
    case ElementType::int16:
      return static_cast<int16_t>(value);
    case ElementType::int32:
      return static_cast<int32_t>(value);
    default:
      return value;
  }
}

Operand cast_to(Operand x, ElementType type) {
  if (!x.is_constant()) {
    // A computed integer is an index or an input's code, which 32 bits hold.
    const bool widens = is_integer_type(x.type) && (type == ElementType::int32 || type == ElementType::int64);
    if (is_integer_type(type) && type != x.type && !widens)
      refuse("a cast of computed values to integers is not supported");
    x.type = type;
    return x;
  }
  if (!is_integer_type(type)) return Operand::constant(*x.as_reals(), type);
  if (x.reals && !std::ranges::all_of(x.reals->data, [](float value) { return std::abs(value) < 0x1p63F; })) {
    refuse("a constant is too large for an integer");
  }
  IntegerTensor integers = x.integers ? *x.integers : cast_tensor<int64_t>(*x.reals);
  for (int64_t& value : integers.data) value = wrap_to_type(value, type);
  return Operand::constant(std::move(integers), type);
}

template <typename Test>
Operand test_constants(GraphBuilder& builder, const Operand& left, const Operand& right, Test test) {
  const int rank = std::max(left.rank(), right.rank());
  const Operand a = builder.with_rank(left, rank), b = builder.with_rank(right, rank);
  const auto truth = [&](auto x, auto y) -> int64_t { return test(x, y); };
  return Operand::constant(a.integers && b.integers ? broadcast_map(*a.integers, *b.integers, truth)
                                                    : broadcast_map(*a.as_reals(), *b.as_reals(), truth),
                           ElementType::uint8);
}

template <typename Test>
Results convert_test(Call& call) {
  return {test_constants(call.builder, call.input(0), call.input(1), Test())};
}

Results convert_not(Call& call) {
  return {test_constants(call.builder, call.input(0), Operand::scalar(0), std::equal_to<>())};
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
    return {test_constants(call.builder, call.input(0), Operand::scalar(0), std::not_equal_to<>())};
  const auto type = element_type(to);
  if (!type) refuse("a cast to ONNX's element type number {} is not supported", to);
  return {cast_to(call.input(0), *type)};
}

Results convert_cast_like(Call& call) {
  accept_float8_attributes(call);
  return {cast_to(call.input(0), call.input(1).type)};
}

template <typename Element>
Tensor<Element> select_elements(const IntegerTensor& condition, Tensor<Element> chosen,
                                const Tensor<Element>& other) {
  for (size_t i = 0; i < chosen.data.size(); ++i) {
    if (condition.data[i] == 0) chosen.data[i] = other.data[i];
  }
  return chosen;
}

Results convert_where(Call& call) {
  std::vector<Operand> operands{call.input(0), call.input(1), call.input(2)};
  const int rank = std::ranges::max(operands, {}, &Operand::rank).rank();
  Shape shape(rank, 1);
  for (const Operand& operand : operands)
    shape = broadcast_shape(shape, call.builder.with_rank(operand, rank).shape);
  for (Operand& operand : operands) operand = call.builder.expand(operand, shape);
  const IntegerTensor& condition = operands[0].as_integers();
  const Operand &a = operands[1], &b = operands[2];
  if (a.integers)
    return {Operand::constant(select_elements(condition, *a.integers, b.as_integers()), a.type)};
  return {Operand::constant(select_elements(condition, *a.as_reals(), *b.as_reals()), a.type)};
}

Results convert_mod(Call& call) {
  const bool sign_of_dividend = call.flag("fmod");
  const int rank = std::max(call.input(0).rank(), call.input(1).rank());
  const Operand a = call.builder.with_rank(call.input(0), rank),
                b = call.builder.with_rank(call.input(1), rank);
  const auto remainder = [&](int64_t x, int64_t y) {
    if (y == 0) refuse("a remainder by zero");
    const int64_t rest = y == -1 ? 0 : x % y;
    return sign_of_dividend || rest == 0 || (rest < 0) == (y < 0) ? rest : rest + y;
  };
  return {Operand::constant(broadcast_map(a.as_integers(), b.as_integers(), remainder), a.type)};
}

}  // namespace

Converters constant_converters() {
  return {
      {"And", convert_test<std::logical_and<>>},
      {"Cast", convert_cast},
      {"CastLike", convert_cast_like},
      {"Constant", convert_constant},
      {"ConstantOfShape", convert_constant_of_shape},
      {"Equal", convert_test<std::equal_to<>>},
      {"Greater", convert_test<std::greater<>>},
      {"GreaterOrEqual", convert_test<std::greater_equal<>>},
      {"Less", convert_test<std::less<>>},
      {"LessOrEqual", convert_test<std::less_equal<>>},
      {"Mod", convert_mod},
      {"Not", convert_not},
      {"Or", convert_test<std::logical_or<>>},
      {"Range", convert_range},
      {"Shape", convert_shape},
      {"Size", convert_size},
      {"Where", convert_where},
  };
}

}  // namespace nngen::onnx_import
