#include "ops/reduce.h"

#include <cmath>

#include "base/error.h"

namespace nngen {

FloatTensor evaluate(const Reduce& op, const FloatTensor& x) {
  if (op.kind != Reduce::Kind::sum && op.kind != Reduce::Kind::mean) return reduce_extreme(op, x);
  Tensor<double> sums = sum_axes<double>(x, op.axes);
  if (op.kind == Reduce::Kind::mean) {
    const int64_t terms = x.data.size() / sums.data.size();
    for (double& sum : sums.data) sum /= terms;
  }
  return cast_tensor<float>(sums);
}

FloatTensor evaluate(const Softmax& op, const FloatTensor& x) {
  const FloatTensor largest = reduce_extreme(Reduce{Reduce::Kind::max, {op.axis}}, x);
  const FloatTensor shifted = broadcast_map(x, largest, std::minus<>());
  FloatTensor powers = shifted;
  for (float& value : powers.data) value = std::exp(value);
  FloatTensor totals = cast_tensor<float>(sum_axes<double>(powers, {op.axis}));
  if (!op.logarithm) return broadcast_map(powers, totals, std::divides<>());
  for (float& total : totals.data) total = std::log(total);
  return broadcast_map(shifted, totals, std::minus<>());
}

}  // namespace nngen
