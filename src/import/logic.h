#pragma once

#include "import/builder.h"

// Comparisons and choices. A truth value is a uint8 of 0 or 1. Operands broadcast as in NumPy.
namespace nngen {

Shape joint_shape(const std::vector<Operand>& operands);

enum class Relation { less, less_or_equal, equal, not_equal, greater_or_equal, greater };
Operand compare(GraphBuilder& builder, Relation relation, const Operand& a, const Operand& b);

Operand logical_not(GraphBuilder& builder, const Operand& x);
Operand logical_and(GraphBuilder& builder, const Operand& a, const Operand& b);
Operand logical_or(GraphBuilder& builder, const Operand& a, const Operand& b);

// a where the condition holds, and b elsewhere.
Operand choose(GraphBuilder& builder, const Operand& condition, const Operand& a, const Operand& b);

// `absent` where a score is hidden, and 0 elsewhere.
Operand additive_mask(GraphBuilder& builder, const Operand& hidden, float absent);

}  // namespace nngen
