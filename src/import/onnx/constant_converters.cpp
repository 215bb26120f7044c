// Operators that make constants, or that are supported on constants alone: a model's shape arithmetic.
#include <algorithm>
#include <cmath>

#include "graph/shape_rules.h"
#include "import/integer_arithmetic.h"
#include "import/onnx/call.h"
#include "ops/broadcast.h"

namespace nngen::onnx_import {
namespace {

template <typename Element>
Operand list_constant(std::vector<Element> values, ElementType type) {
  return Operand::constant(Tensor<Element>{{std::ssize(values)}, std::move(values)}, type);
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
Operand range_of(ImportBudget& budget, Element start, Element limit, Element delta, ElementType type) {
  const long double count = std::ceil((static_cast<long double>(limit) - start) / delta);
  // A float range counts in float, as runtimes do.
  const long double size =
      std::is_integral_v<Element> ? count : std::ceil(static_cast<float>(limit - start) / delta);
  if (delta == 0 || !(size <= max_tensor_elements)) refuse("the range is endless or too long");
  const auto length = static_cast<int64_t>(std::max(size, 0.0L));
  budget.spend(2 * length);  // Long doubles are slow.
  std::vector<Element> values(length);
  for (size_t i = 0; i < values.size(); ++i) values[i] = start + static_cast<long double>(i) * delta;
  return list_constant(std::move(values), type);
}

Results convert_range(Call& call) {
  call.accept_stash_type();
  const auto scalar = [&](size_t index) { return call.builder.reshape(call.input(index), {}); };
  const Operand start = scalar(0), limit = scalar(1), delta = scalar(2);
  if (start.integers) {
    return {range_of(call.builder.budget, start.integers->data[0], limit.as_integers().data[0],
                     delta.as_integers().data[0], start.type)};
  }
  return {range_of(call.builder.budget, start.as_reals()->data[0], limit.as_reals()->data[0],
                   delta.as_reals()->data[0], start.type)};
}

Results convert_mod(Call& call) {
  const bool sign_of_dividend = call.flag("fmod");
  if (!call.input(0).is_constant())
    return {computed_remainder(call.builder, call.input(0), call.input(1), sign_of_dividend)};
  const int rank = std::max(call.input(0).rank(), call.input(1).rank());
  const Operand a = call.builder.with_rank(call.input(0), rank),
                b = call.builder.with_rank(call.input(1), rank);
  call.builder.budget.spend_on_broadcast(a.shape, b.shape);
  const auto remainder = [&]<typename Number>(Number x, Number y) {
    if (y == 0) refuse("a remainder by zero");
    Number rest = 0;
    if constexpr (std::is_integral_v<Number>) {
      rest = y == -1 ? 0 : x % y;
    } else {
      rest = std::fmod(x, y);
    }
    return sign_of_dividend || rest == 0 || (rest < 0) == (y < 0) ? rest : rest + y;
  };
  if (!a.integers) return {Operand::constant(broadcast_map(*a.as_reals(), *b.as_reals(), remainder), a.type)};
  return {Operand::constant(broadcast_map(a.as_integers(), b.as_integers(), remainder), a.type)};
}

}  // namespace

Converters constant_converters() {
  return {
      {"Constant", convert_constant}, {"ConstantOfShape", convert_constant_of_shape},
      {"Mod", convert_mod},           {"Range", convert_range},
      {"Shape", convert_shape},       {"Size", convert_size},
  };
}

}  // namespace nngen::onnx_import
