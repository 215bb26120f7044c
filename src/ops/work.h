#pragma once

#include "graph/operators.h"

namespace nngen {

// What it takes to evaluate an operator once.
struct OperatorWork {
  int64_t elements = 0;    // Read or written, with a window's padding.
  int64_t operations = 0;  // The products of a convolution or matrix product, or a pool's comparisons.
};

// Checks the operands against the shape rule. Those of data movement may be empty.
OperatorWork operator_work(const Operator& op, const std::vector<Shape>& operands);

// An empty axis counts as one element, as loops over the other axes still run.
int64_t visited_elements(const Shape& shape);

}  // namespace nngen
