#include "import/integer_arithmetic.h"

#include "base/error.h"
#include "ops/broadcast.h"

namespace nngen {
namespace {

Operand with_type(Operand x, ElementType type) {
  x.type = type;
  return x;
}

// Through floats, as dividing integers would lead back here.
Operand rounded_quotient(GraphBuilder& builder, Unary::Kind rounding, const Operand& x, float divisor) {
  const Operand real = with_type(x, ElementType::float32);
  if (divisor == 1) return builder.apply(Unary{rounding}, {real});
  return builder.apply(Unary{rounding},
                       {builder.binary(Binary::Kind::divide, real, Operand::scalar(divisor))});
}

Operand truncated_quotient(GraphBuilder& builder, const Operand& x, float divisor) {
  const auto part = [&](bool positive, const Operand& values) {
    return rounded_quotient(builder, positive == (divisor > 0) ? Unary::Kind::floor : Unary::Kind::ceil,
                            values, divisor);
  };
  const Range bounds = builder.whole_numbers().bounds(x.value);
  if (bounds.low >= 0 || bounds.high <= 0) return part(bounds.low >= 0, x);
  return builder.add(part(true, builder.apply(Unary{Unary::Kind::clip, 0, INFINITY}, {x})),
                     part(false, builder.apply(Unary{Unary::Kind::clip, -INFINITY, 0}, {x})));
}

Operand less_multiples(GraphBuilder& builder, const Operand& x, const Operand& count, float size) {
  return builder.add(x, builder.multiply(count, Operand::scalar(-size)));
}

// Of the types that a computed number can overflow.
std::optional<Range> narrow_limits(ElementType type) {
  switch (type) {
    case ElementType::int4:
      return Range{-8, 7};
    case ElementType::uint4:
      return Range{0, 15};
    case ElementType::int8:
      return Range{INT8_MIN, INT8_MAX};
    case ElementType::uint8:
      return Range{0, UINT8_MAX};
    case ElementType::uint16:
      return Range{0, UINT16_MAX};
    default:
      return std::nullopt;
  }
}

float only_divisor(const Operand& divisor) {
  if (!divisor.is_constant())
    refuse("the divisor must be a constant; cast the operands to float, and divide");
  const auto values = divisor.as_reals();
  if (values->data.empty() || std::ranges::min(values->data) != std::ranges::max(values->data))
    refuse("the divisor must be the same for all elements; cast the operands to float, and divide");
  if (values->data[0] == 0) refuse("it divides by zero");
  return values->data[0];
}

Operand broadcast_with(GraphBuilder& builder, const Operand& x, const Operand& other) {
  const int rank = std::max(x.rank(), other.rank());
  return builder.expand(
      x, broadcast_shape(builder.with_rank(x, rank).shape, builder.with_rank(other, rank).shape));
}

}  // namespace

Operand cast_computed(GraphBuilder& builder, const Operand& x, ElementType type) {
  const std::optional<Range> limits = narrow_limits(type);
  const bool is_lossless = type == x.type || !is_integer_type(type) || (is_integer_type(x.type) && !limits);
  if (is_lossless) return with_type(x, type);
  Operand whole = builder.as_numbers(x);
  if (builder.whole_numbers().denominator(whole.value) != 1) whole = truncated_quotient(builder, whole, 1);
  const Range bounds = builder.whole_numbers().bounds(whole.value);
  if (!limits || limits->with(bounds) == *limits) return with_type(whole, type);
  const auto size = static_cast<float>(limits->width() + 1);
  const Operand shifted = builder.add(whole, Operand::scalar(static_cast<float>(-limits->low)));
  return with_type(
      less_multiples(builder, whole, rounded_quotient(builder, Unary::Kind::floor, shifted, size), size),
      type);
}

Operand integer_quotient(GraphBuilder& builder, const Operand& dividend, const Operand& divisor) {
  const float by = only_divisor(divisor);
  const Operand quotient = truncated_quotient(builder, builder.as_numbers(dividend), by);
  return with_type(broadcast_with(builder, quotient, divisor), dividend.type);
}

Operand computed_remainder(GraphBuilder& builder, const Operand& dividend, const Operand& divisor,
                           bool sign_of_dividend) {
  const float by = only_divisor(divisor);
  const Operand x = builder.as_numbers(dividend);
  const Operand count = sign_of_dividend ? truncated_quotient(builder, x, by)
                                         : rounded_quotient(builder, Unary::Kind::floor, x, by);
  return with_type(broadcast_with(builder, less_multiples(builder, x, count, by), divisor), dividend.type);
}

}  // namespace nngen
