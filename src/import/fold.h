#pragma once

#include "import/operand.h"

namespace nngen {

// An operator's result on constants. Integers stay exact, or the operator is refused.
Operand fold_constants(const Operator& op, const std::vector<Operand>& operands);

}  // namespace nngen
