// Comparisons and masks. What they test is constant.
#include <algorithm>

#include "import/onnx/call.h"
#include "ops/broadcast.h"

namespace nngen::onnx_import {
namespace {

template <typename Test>
Operand test_constants(GraphBuilder& builder, const Operand& left, const Operand& right, Test test) {
  const int rank = std::max(left.rank(), right.rank());
  const Operand a = builder.with_rank(left, rank), b = builder.with_rank(right, rank);
  builder.budget.spend_on_broadcast(a.shape, b.shape);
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

template <typename Element>
Tensor<Element> select_elements(const IntegerTensor& condition, Tensor<Element> chosen,
                                const Tensor<Element>& other) {
  for (size_t i = 0; i < chosen.data.size(); ++i) {
    if (condition.data[i] == 0) chosen.data[i] = other.data[i];
  }
  return chosen;
}

Operand select_constants(GraphBuilder& builder, std::vector<Operand> operands) {
  const int rank = std::ranges::max(operands, {}, &Operand::rank).rank();
  Shape shape(rank, 1);
  for (const Operand& operand : operands)
    shape = broadcast_shape(shape, builder.with_rank(operand, rank).shape);
  for (Operand& operand : operands) operand = builder.expand(operand, shape);
  const IntegerTensor& condition = operands[0].as_integers();
  const Operand &a = operands[1], &b = operands[2];
  if (a.integers) return Operand::constant(select_elements(condition, *a.integers, b.as_integers()), a.type);
  return Operand::constant(select_elements(condition, *a.as_reals(), *b.as_reals()), a.type);
}

// The branch where the condition is `truth`, and zero elsewhere.
Operand masked_branch(GraphBuilder& builder, const Operand& condition, bool truth, const Operand& x) {
  const auto or_zero = [&](const Operand& value) {
    const Operand zero = Operand::scalar(0);
    return select_constants(builder, {condition, truth ? value : zero, truth ? zero : value});
  };
  if (x.is_constant()) return or_zero(Operand::constant(*x.as_reals()));
  return builder.multiply(x, or_zero(Operand::scalar(1)));
}

Results convert_where(Call& call) {
  const Operand &condition = call.input(0), &a = call.input(1), &b = call.input(2);
  condition.as_integers();
  if (a.is_constant() && b.is_constant()) return {select_constants(call.builder, {condition, a, b})};
  const Operand chosen = masked_branch(call.builder, condition, true, a);
  return {add_terms(call, chosen, masked_branch(call.builder, condition, false, b))};
}

template <typename Element>
Tensor<Element> keep_triangle(Tensor<Element> matrices, int64_t diagonal, bool upper) {
  const int64_t columns = matrices.shape.back(), rows = matrices.shape.end()[-2];
  for (int64_t i = 0; i < std::ssize(matrices.data); ++i) {
    const int64_t offset = i % columns - i / columns % rows;
    if (upper ? offset < diagonal : offset > diagonal) matrices.data[i] = 0;
  }
  return matrices;
}

Results convert_trilu(Call& call) {
  const Operand& x = call.input(0);
  if (x.rank() < 2) refuse("its input is not a matrix");
  const Operand* k = call.optional_input(1);
  const int64_t diagonal = k ? call.builder.reshape(*k, {}).as_integers().data[0] : 0;
  const bool upper = call.flag("upper", true);
  if (x.integers) return {Operand::constant(keep_triangle(*x.integers, diagonal, upper), x.type)};
  return {Operand::constant(keep_triangle(*x.as_reals(), diagonal, upper), x.type)};
}

}  // namespace

Converters logic_converters() {
  return {
      {"And", convert_test<std::logical_and<>>},
      {"Equal", convert_test<std::equal_to<>>},
      {"Greater", convert_test<std::greater<>>},
      {"GreaterOrEqual", convert_test<std::greater_equal<>>},
      {"Less", convert_test<std::less<>>},
      {"LessOrEqual", convert_test<std::less_equal<>>},
      {"Not", convert_not},
      {"Or", convert_test<std::logical_or<>>},
      {"Trilu", convert_trilu},
      {"Where", convert_where},
      {"Xor", convert_test<std::not_equal_to<>>},
  };
}

}  // namespace nngen::onnx_import
