#include "import/numbering.h"

#include <numeric>

namespace nngen {

Operand whole_number(int64_t value) { return Operand::constant(IntegerTensor{{}, {value}}); }

Operand counting(GraphBuilder& builder, int64_t size) {
  builder.budget.spend(size);
  IntegerTensor numbers{{size}, Shape(size)};
  std::iota(numbers.data.begin(), numbers.data.end(), 0);
  return Operand::constant(std::move(numbers));
}

Operand diagonal_numbers(GraphBuilder& builder, const Shape& shape) {
  const int64_t rows = shape.end()[-2];
  return builder.binary(Binary::Kind::subtract, counting(builder, shape.back()),
                        builder.reshape(counting(builder, rows), {rows, 1}));
}

}  // namespace nngen
