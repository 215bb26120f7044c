#include "import/normalization.h"

#include <cmath>

#include "import/composites.h"

namespace nngen {

Operand batch_norm(GraphBuilder& builder, const Operand& x, const BatchNorm& norm) {
  const Operand variance = builder.add(norm.variance, Operand::scalar(norm.epsilon));
  const Operand gain =
      builder.binary(Binary::Kind::divide, norm.scale, builder.apply(Unary{Unary::Kind::sqrt}, {variance}));
  const Operand offset = builder.binary(Binary::Kind::subtract, norm.bias, builder.multiply(norm.mean, gain));
  return builder.add(builder.multiply(x, gain), offset);
}

Operand square(GraphBuilder& builder, const Operand& x) { return builder.multiply(x, x); }

Operand inverse_rms(GraphBuilder& builder, const Operand& x, const std::vector<int>& axes, float epsilon) {
  const Operand mean = builder.apply(Reduce{Reduce::Kind::mean, axes}, {square(builder, x)});
  return builder.apply(Unary{Unary::Kind::power, -0.5F}, {builder.add(mean, Operand::scalar(epsilon))});
}

Standardized standardize(GraphBuilder& builder, const Operand& x, const std::vector<int>& axes,
                         float epsilon) {
  const Operand mean = builder.apply(Reduce{Reduce::Kind::mean, axes}, {x});
  const Operand centred = builder.binary(Binary::Kind::subtract, x, mean);
  const Operand gain = inverse_rms(builder, centred, axes, epsilon);
  return {builder.multiply(centred, gain), mean, gain};
}

Operand unit_norm(GraphBuilder& builder, const Operand& x, int axis, int order) {
  constexpr float least_sum = 1e-30F;
  const Operand terms = order == 1 ? builder.apply(Unary{Unary::Kind::abs}, {x}) : square(builder, x);
  const Operand sum = builder.apply(Reduce{Reduce::Kind::sum, {axis}}, {terms});
  const Operand positive = builder.apply(Unary{Unary::Kind::clip, least_sum, INFINITY}, {sum});
  return builder.multiply(x, builder.apply(Unary{Unary::Kind::power, -1.0F / order}, {positive}));
}

Operand local_response_norm(GraphBuilder& builder, const Operand& x, const LocalResponse& norm) {
  const int64_t channels = x.shape[x.axis(1)], pixels = element_count({x.shape.begin() + 2, x.shape.end()});
  const Window window{
      .kernel = {norm.size, 1}, .pad_begin = {(norm.size - 1) / 2, 0}, .pad_end = {norm.size / 2, 0}};
  const Operand squares = builder.reshape(square(builder, x), {x.shape[0], 1, channels, pixels});
  const Operand mean = builder.reshape(average_pool(builder, squares, window, window), x.shape);
  const Operand base =
      builder.add(builder.multiply(mean, Operand::scalar(norm.alpha)), Operand::scalar(norm.bias));
  return builder.multiply(x, builder.apply(Unary{Unary::Kind::power, -norm.beta}, {base}));
}

}  // namespace nngen
