#pragma once

#include "graph/operators.h"

// Sums of products, for Real = float or double. Integers are exact in double while sums stay below 2^53.
namespace nngen {

// Codes can be convolved as they are where integer_gemm.h has a way.
template <typename Real>
using SumOf = std::conditional_t<std::is_integral_v<Real>, int32_t, Real>;

// Without the bias.
template <typename Real>
Tensor<SumOf<Real>> convolve(const Conv& op, const Tensor<Real>& x, const Tensor<Real>& weights,
                             Real pad_value = 0);

// (B, M, K) by (B, K, N).
template <typename Real>
Tensor<Real> multiply_matrices(const Tensor<Real>& a, const Tensor<Real>& b);

FloatTensor evaluate(const Conv& op, const FloatTensor& x, const FloatTensor& weights,
                     const FloatTensor& bias);

}  // namespace nngen
