#include "import/operand.h"

#include "base/error.h"
#include "base/rows.h"

namespace nngen {

Operand Operand::constant(FloatTensor tensor, ElementType type) {
  Operand operand{tensor.shape, type};
  operand.reals = std::make_shared<const FloatTensor>(std::move(tensor));
  return operand;
}

Operand Operand::constant(IntegerTensor tensor, ElementType type) {
  Operand operand{tensor.shape, type};
  operand.integers = std::make_shared<const IntegerTensor>(std::move(tensor));
  return operand;
}

std::shared_ptr<const FloatTensor> Operand::as_reals() const {
  if (!is_constant()) refuse("an operand that must be a constant depends on the model's input");
  return reals ? reals : std::make_shared<const FloatTensor>(cast_tensor<float>(*integers));
}

const IntegerTensor& Operand::as_integers() const {
  if (!is_constant()) refuse("an operand that must be a constant depends on the model's input");
  if (!integers) refuse("an operand that must hold integers holds floats");
  return *integers;
}

int Operand::axis(int64_t index) const { return resolve_axis(index, rank()); }

int resolve_axis(int64_t index, int rank) {
  if (index < -rank || index >= rank) refuse("a tensor of rank {} has no axis {}", rank, index);
  return static_cast<int>(index < 0 ? index + rank : index);
}

}  // namespace nngen
