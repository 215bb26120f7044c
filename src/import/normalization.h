#pragma once

#include "import/builder.h"

// Normalisation layers, in terms of the graph's operators. Axes are in rising order.
namespace nngen {

struct BatchNorm {
  Operand scale, bias, mean, variance;  // Shaped to broadcast with the input.
  float epsilon = 0;
};
Operand batch_norm(GraphBuilder& builder, const Operand& x, const BatchNorm& norm);

Operand square(GraphBuilder& builder, const Operand& x);

// 1 / sqrt(mean(x^2) + epsilon), with the reduced axes kept.
Operand inverse_rms(GraphBuilder& builder, const Operand& x, const std::vector<int>& axes, float epsilon);

struct Standardized {
  Operand values, mean, inverse_deviation;
};
Standardized standardize(GraphBuilder& builder, const Operand& x, const std::vector<int>& axes,
                         float epsilon);

// x over its norm of order 1 or 2 along an axis. Zeros stay zeros.
Operand unit_norm(GraphBuilder& builder, const Operand& x, int axis, int order);

struct LocalResponse {
  int64_t size = 1;
  float alpha = 0, beta = 0, bias = 0;
};
// x / (bias + alpha * mean(x^2))^beta, with the mean over `size` neighbours along axis 1.
Operand local_response_norm(GraphBuilder& builder, const Operand& x, const LocalResponse& norm);

}  // namespace nngen
