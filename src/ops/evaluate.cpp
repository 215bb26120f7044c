#include "ops/evaluate.h"

#include "base/overloaded.h"
#include "ops/conv.h"
#include "ops/elementwise.h"
#include "ops/movement.h"
#include "ops/pool.h"
#include "ops/reduce.h"

namespace nngen {

FloatTensor evaluate_operator(const Operator& op, const std::vector<const FloatTensor*>& operands) {
  const FloatTensor& x = *operands.front();
  const Overloaded meaning{
      [&](const Conv& conv) { return evaluate(conv, x, *operands[1], *operands[2]); },
      [&](const MatMul&) { return multiply_matrices(x, *operands[1]); },
      [&](const Binary& binary) { return evaluate(binary, x, *operands[1]); },
      [&](const Softmax& softmax) {
        return operands.size() == 1 ? evaluate(softmax, x) : evaluate(softmax, x, *operands[1]);
      },
      [&](const Normalize& norm) { return evaluate(norm, x, *operands[1]); },
      [&](const MovementOperator auto& movement) { return move_data(movement, operands); },
      [&](const auto& one_operand) { return evaluate(one_operand, x); },
  };
  return std::visit(meaning, op);
}

}  // namespace nngen
