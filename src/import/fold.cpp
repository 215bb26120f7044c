#include "import/fold.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "ops/evaluate.h"
#include "ops/movement.h"
#include "ops/reduce.h"

namespace nngen {
namespace {

int64_t combine_integers(Binary::Kind kind, int64_t a, int64_t b) {
  int64_t result = 0;
  bool defined = true;
  using enum Binary::Kind;
  switch (kind) {
    case add:
      defined = !__builtin_add_overflow(a, b, &result);
      break;
    case subtract:
      defined = !__builtin_sub_overflow(a, b, &result);
      break;
    case multiply:
    case gate:
      defined = !__builtin_mul_overflow(a, b, &result);
      break;
    case divide:
      defined = b != 0 && (a != INT64_MIN || b != -1);
      result = defined ? a / b : 0;
      break;
    case min:
      return std::min(a, b);
    case max:
      return std::max(a, b);
  }
  if (!defined) refuse("arithmetic on the integers {} and {} overflows or divides by zero", a, b);
  return result;
}

IntegerTensor fold_integers(const Operator& op, const Operands<int64_t>& operands) {
  const IntegerTensor& x = *operands.front();
  const Overloaded meaning{
      [&](const MovementOperator auto& movement) { return move_data(movement, operands); },
      [&](const Binary& binary) {
        return broadcast_map(x, *operands[1],
                             [&](int64_t a, int64_t b) { return combine_integers(binary.kind, a, b); });
      },
      [&](const Reduce& reduce) {
        result_shape(op, {x.shape});
        if (reduce.kind == Reduce::Kind::mean)
          refuse("a mean of integers is not supported; cast them to float");
        if (reduce.kind != Reduce::Kind::sum) return reduce_extreme(reduce, x);
        return reduce_axes(x, reduce.axes, int64_t{0},
                           [](int64_t a, int64_t b) { return combine_integers(Binary::Kind::add, a, b); });
      },
      [](const auto&) -> IntegerTensor { refuse("it is not supported on integers; cast them to float"); },
  };
  return std::visit(meaning, op);
}

}  // namespace

Operand fold_constants(const Operator& op, const std::vector<Operand>& operands) {
  const ElementType type = operands.front().type;
  if (std::ranges::all_of(operands, [](const Operand& operand) { return operand.integers != nullptr; })) {
    Operands<int64_t> tensors;
    for (const Operand& operand : operands) tensors.push_back(operand.integers.get());
    return Operand::constant(fold_integers(op, tensors), type);
  }
  std::vector<std::shared_ptr<const FloatTensor>> owners;
  Operands<float> tensors;
  for (const Operand& operand : operands) tensors.push_back(owners.emplace_back(operand.as_reals()).get());
  // Data movement checks its own operands, and takes empty ones.
  const bool moves = std::visit([]<typename Op>(const Op&) { return MovementOperator<Op>; }, op);
  if (!moves) {
    for (const Operand& operand : operands) check_tensor_shape(operand.shape);
    result_shape(op, shapes_of(tensors));
  }
  return Operand::constant(evaluate_operator(op, tensors),
                           is_integer_type(type) ? ElementType::float32 : type);
}

}  // namespace nngen
