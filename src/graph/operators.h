#pragma once

#include <array>
#include <variant>
#include <vector>

#include "base/tensor.h"

// The few operators that every importer reduces a model to. Axes are never negative.
namespace nngen {

// A sliding window over the last two axes of an NCHW tensor; each pair is (height, width).
struct Window {
  using Pair = std::array<int64_t, 2>;
  Pair kernel{1, 1};
  Pair stride{1, 1};
  Pair dilation{1, 1};
  Pair pad_begin{0, 0};
  Pair pad_end{0, 0};

  int64_t span(int axis) const { return (kernel[axis] - 1) * dilation[axis] + 1; }
  int64_t output_size(int axis, int64_t size) const {
    return (size + pad_begin[axis] + pad_end[axis] - span(axis)) / stride[axis] + 1;
  }
  bool operator==(const Window&) const = default;
};

// Inputs: x (N, C, H, W), constant weights (M, C / groups, kh, kw), constant bias (M).
struct Conv {
  Window window;
  int64_t groups = 1;
  bool quantized_weights = false;  // The model gave them as integers, which are to be kept.
  double own_share = 1;            // The model's own products over those done here, for the count of MACs.
};

// Inputs: a (B, M, K) and b (B, K, N), both computed. A product with a constant is a Conv.
struct MatMul {
  double own_share = 1;  // As in Conv.
};

struct MaxPool {
  Window window;
  bool pads_with_zero = false;  // A folded Pad: its zeros take part in the maximum.
};

// Keeps the reduced axes, with size 1. The two arg kinds take one axis.
struct Reduce {
  enum class Kind { sum, mean, max, min, arg_max, arg_min };
  Kind kind = Kind::sum;
  std::vector<int> axes;
  bool last_index = false;  // Which of equal values an arg kind reports.
};

// Inputs: the scores, and perhaps a mask of their rank, which is added to them. A constant mask is 0 at its
// highest. A computed one may hold minus infinity, and a row of nothing else gives zeros.
struct Softmax {
  int axis = 0;
  bool logarithm = false;
};

// Inputs: x, and constant gains of its rank. Gives gains d / size, where d is x, less its mean if centred,
// and size is mean(|d|^order)^(1 / order). No importer makes one: a pass finds it among the other operators.
struct Normalize {
  // What keeps the divisor from zero: sqrt(size^2 + least^2), size + least, or max(size, least).
  enum class Guard { under_root, added, floor };
  std::vector<int> axes;
  int order = 2;
  bool centres = false;
  Guard guard = Guard::floor;
  float least = 0;
};

struct Unary {
  enum class Kind {
    clip,          // To alpha..beta, which may be infinite; Relu is a clip.
    leaky_relu,    // Slope alpha.
    hard_sigmoid,  // clip(alpha x + beta, 0, 1)
    elu,           // Scale alpha.
    power,         // Exponent alpha.
    sigmoid,
    tanh,
    softplus,
    erf,
    exp,
    log,
    sqrt,
    reciprocal,
    abs,
    floor,
    ceil,
    round8,  // To the codes of a Grid, with scale alpha and zero point beta.
    round16,
    step,   // 0 below alpha, 1 above it, and beta at alpha itself. Comparisons are made of it.
    round,  // To a whole number; a tie goes to the even one.
    sin,
    cos,
    asin,
    atan,
  };
  Kind kind = Kind::clip;
  float alpha = 0;
  float beta = 0;
};

// Inputs: two tensors of the same rank, which broadcast. Either may be constant.
struct Binary {
  // A gate is a product whose first factor is 0 or 1. Its 0 also hides an infinity or a NaN.
  enum class Kind { add, subtract, multiply, divide, min, max, gate };
  Kind kind = Kind::add;
};

// Data movement, the same in float and in integers.
struct Reshape {
  Shape shape;
};
struct Transpose {
  std::vector<int> permutation;  // Output axis i is input axis permutation[i].
};
inline const Transpose swap_matrix_axes{{0, 2, 1}};  // Of a MatMul's operand.
struct Slice {
  Shape start, step, shape;  // One entry for every axis; a step may be negative.
};
struct Expand {
  Shape shape;  // Of the input's rank.
};
struct Concat {
  int axis = 0;
};

using Operator = std::variant<Conv, MatMul, MaxPool, Reduce, Softmax, Unary, Binary, Reshape, Transpose,
                              Slice, Expand, Concat, Normalize>;

}  // namespace nngen
