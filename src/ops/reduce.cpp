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

FloatTensor evaluate(const Softmax& op, const FloatTensor& x, const FloatTensor& mask) {
  FloatTensor shares = evaluate(op, broadcast_map(x, mask, std::plus<>()));
  const auto any_shown = [](int shown, float term) { return shown | (term != -INFINITY); };
  const Tensor<int> shown = reduce_axes(mask, {op.axis}, 0, any_shown);
  if (std::ranges::min(shown.data) > 0) return shares;
  return broadcast_map(shares, shown, [](float share, int any) { return any != 0 ? share : 0; });
}

FloatTensor evaluate(const Normalize& op, const FloatTensor& x, const FloatTensor& gains) {
  const Reduce mean{Reduce::Kind::mean, op.axes};
  const FloatTensor centred = op.centres ? broadcast_map(x, evaluate(mean, x), std::minus<>()) : x;
  FloatTensor powers = centred;
  for (float& value : powers.data) value = op.order == 2 ? value * value : std::abs(value);
  FloatTensor divisors = evaluate(mean, powers);
  for (float& size : divisors.data) {
    if (op.order == 2) size = std::sqrt(size);
    size = op.guard == Normalize::Guard::under_root ? std::hypot(size, op.least)
           : op.guard == Normalize::Guard::added    ? size + op.least
                                                    : std::max(size, op.least);
  }
  return broadcast_map(broadcast_map(centred, divisors, std::divides<>()), gains, std::multiplies<>());
}

}  // namespace nngen
