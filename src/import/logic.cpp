#include "import/logic.h"

#include <algorithm>
#include <cmath>

#include "ops/broadcast.h"

namespace nngen {
namespace {

Operand typed_as(Operand x, ElementType type) {
  x.type = type;
  return x;
}

// The value of a constant whose elements are all equal.
std::optional<float> uniform_value(const Operand& x) {
  if (!x.is_constant()) return std::nullopt;
  const auto reals = x.as_reals();
  if (reals->data.empty() || std::ranges::count(reals->data, reals->data[0]) != std::ssize(reals->data))
    return std::nullopt;
  return reals->data[0];
}

template <typename Number>
bool comparison_holds(Relation relation, Number a, Number b) {
  const std::array outcomes{(a < b), a <= b, a == b, a != b, a >= b, (a > b)};
  return outcomes[static_cast<size_t>(relation)];
}

Operand compare_constants(GraphBuilder& builder, Relation relation, const Operand& left,
                          const Operand& right) {
  const int rank = std::max(left.rank(), right.rank());
  const Operand a = builder.with_rank(left, rank), b = builder.with_rank(right, rank);
  builder.budget.spend_on_broadcast(a.shape, b.shape);
  const auto truth = [&](auto x, auto y) -> int64_t { return comparison_holds(relation, x, y); };
  return Operand::constant(a.integers && b.integers ? broadcast_map(*a.integers, *b.integers, truth)
                                                    : broadcast_map(*a.as_reals(), *b.as_reals(), truth),
                           ElementType::uint8);
}

// The relation that holds for swapped operands.
Relation converse_of(Relation relation) {
  using enum Relation;
  constexpr std::array converses{greater, greater_or_equal, equal, not_equal, less_or_equal, less};
  return converses[static_cast<size_t>(relation)];
}

// Integers are compared half-way between two of them, where an error of rounding does no harm.
Operand compare_with_level(GraphBuilder& builder, Relation relation, const Operand& x, float level,
                           bool on_integers) {
  const auto beyond = [&](bool or_equal) {
    const float shift = !on_integers ? 0 : or_equal ? -0.5F : 0.5F;
    return builder.apply(Unary{Unary::Kind::step, level + shift, or_equal ? 1.0F : 0.0F}, {x});
  };
  using enum Relation;
  if (relation == greater || relation == greater_or_equal) return beyond(relation == greater_or_equal);
  if (relation == less || relation == less_or_equal) return logical_not(builder, beyond(relation == less));
  const Operand at_least = beyond(true);
  const Operand same = builder.binary(Binary::Kind::subtract, at_least, beyond(false));
  return relation == equal ? same : logical_not(builder, same);
}

template <typename Element>
Tensor<Element> select_elements(const IntegerTensor& condition, Tensor<Element> chosen,
                                const Tensor<Element>& other) {
  for (size_t i = 0; i < chosen.data.size(); ++i) {
    if (condition.data[i] == 0) chosen.data[i] = other.data[i];
  }
  return chosen;
}

Operand select_constants(GraphBuilder& builder, std::vector<Operand> operands) {
  const Shape shape = joint_shape(operands);
  for (Operand& operand : operands) operand = builder.expand(operand, shape);
  const IntegerTensor& condition = operands[0].as_integers();
  const Operand &a = operands[1], &b = operands[2];
  if (a.integers) return Operand::constant(select_elements(condition, *a.integers, b.as_integers()), a.type);
  return Operand::constant(select_elements(condition, *a.as_reals(), *b.as_reals()), a.type);
}

// x where the condition holds, and zero elsewhere.
Operand masked_branch(GraphBuilder& builder, const Operand& condition, const Operand& x) {
  if (!condition.is_constant())
    return builder.binary(x.is_constant() ? Binary::Kind::multiply : Binary::Kind::gate, condition, x);
  const auto or_zero = [&](const Operand& value) {
    return select_constants(builder, {condition, value, Operand::scalar(0)});
  };
  if (x.is_constant()) return or_zero(Operand::constant(*x.as_reals()));
  return builder.multiply(x, or_zero(Operand::scalar(1)));
}

// A constant that repeats one value, as zeros_like gives it, fits into a table as a scalar.
Operand as_scalar_if_uniform(const Operand& x) {
  const std::optional<float> value = uniform_value(x);
  return value ? Operand::scalar(*value) : x;
}

}  // namespace

Shape joint_shape(const std::vector<Operand>& operands) {
  const int rank = std::ranges::max(operands, {}, &Operand::rank).rank();
  Shape shape(rank, 1);
  for (const Operand& operand : operands) {
    Shape aligned = operand.shape;
    aligned.insert(aligned.begin(), rank - operand.rank(), 1);
    shape = broadcast_shape(shape, aligned);
  }
  return shape;
}

Operand compare(GraphBuilder& builder, Relation relation, const Operand& a, const Operand& b) {
  if (a.is_constant() && b.is_constant()) return compare_constants(builder, relation, a, b);
  if (a.is_constant()) return compare(builder, converse_of(relation), b, a);
  const Shape shape = joint_shape({a, b});
  const std::optional<float> level = uniform_value(b);
  if (level && std::isinf(*level))  // Computed values are finite.
    return builder.expand(compare_constants(builder, relation, Operand::scalar(0), b), shape);
  const Operand x = level ? a : builder.binary(Binary::Kind::subtract, a, b);
  const Operand truth = compare_with_level(builder, relation, x, level.value_or(0),
                                           is_integer_type(a.type) && is_integer_type(b.type));
  return typed_as(builder.expand(truth, shape), ElementType::uint8);
}

Operand logical_not(GraphBuilder& builder, const Operand& x) {
  if (x.is_constant()) return compare_constants(builder, Relation::equal, x, Operand::scalar(0));
  return builder.binary(Binary::Kind::subtract, Operand::scalar(1), x);
}

Operand logical_and(GraphBuilder& builder, const Operand& a, const Operand& b) {
  if (b.is_constant() && !a.is_constant()) return logical_and(builder, b, a);
  return choose(builder, a, b, Operand::constant(IntegerTensor{{}, {0}}, ElementType::uint8));
}

Operand logical_or(GraphBuilder& builder, const Operand& a, const Operand& b) {
  const Operand not_a = logical_not(builder, a);
  return logical_not(builder, logical_and(builder, not_a, logical_not(builder, b)));
}

Operand choose(GraphBuilder& builder, const Operand& condition, const Operand& a, const Operand& b) {
  if (condition.is_constant() && a.is_constant() && b.is_constant())
    return select_constants(builder, {condition, a, b});
  const Shape shape = joint_shape({condition, a, b});
  if (const std::optional<float> truth = uniform_value(condition))
    return builder.expand(*truth != 0 ? a : b, shape);
  const auto taken = [&] { return masked_branch(builder, condition, as_scalar_if_uniform(a)); };
  const auto other = [&] {
    return masked_branch(builder, logical_not(builder, condition), as_scalar_if_uniform(b));
  };
  Operand result = uniform_value(a) == 0.0F ? other() : taken();
  if (uniform_value(a) != 0.0F && uniform_value(b) != 0.0F) result = builder.add(result, other());
  return typed_as(builder.expand(result, shape), a.type);
}

Operand additive_mask(GraphBuilder& builder, const Operand& hidden, float absent) {
  if (hidden.is_constant()) return choose(builder, hidden, Operand::scalar(absent), Operand::scalar(0));
  return typed_as(builder.binary(Binary::Kind::gate, hidden, Operand::scalar(absent)), ElementType::float32);
}

}  // namespace nngen
