#pragma once

#include "import/builder.h"

// Constants of positions, from which masks are made.
namespace nngen {

Operand whole_number(int64_t value);
Operand counting(GraphBuilder& builder, int64_t size);  // 0 to size - 1.
// Column minus row, for a matrix of the last two sizes of `shape`.
Operand diagonal_numbers(GraphBuilder& builder, const Shape& shape);

}  // namespace nngen
