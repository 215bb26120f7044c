#pragma once

#include "import/builder.h"

// What integer types mean for computed tensors, which the graph holds as whole real numbers.
namespace nngen {

// Drops the fraction, and wraps an integer that the type cannot hold.
Operand cast_computed(GraphBuilder& builder, const Operand& x, ElementType type);

// Rounds towards zero. The divisor is one constant.
Operand integer_quotient(GraphBuilder& builder, const Operand& dividend, const Operand& divisor);

// Of integers or reals, by a constant. It takes the sign of the divisor unless `sign_of_dividend`.
Operand computed_remainder(GraphBuilder& builder, const Operand& dividend, const Operand& divisor,
                           bool sign_of_dividend);

}  // namespace nngen
