#pragma once

#include "graph/operators.h"

namespace nngen {

// The float meaning of any operator, on operands that meet its shape rule.
FloatTensor evaluate_operator(const Operator& op, const std::vector<const FloatTensor*>& operands);

}  // namespace nngen
