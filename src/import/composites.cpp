#include "import/composites.h"

#include <algorithm>

#include "base/error.h"
#include "base/integers.h"
#include "graph/shape_rules.h"
#include "import/resize.h"
#include "ops/broadcast.h"

namespace nngen {
namespace {

// Both have two axes or more.
Operand batched_product(GraphBuilder& builder, Operand a, Operand b) {
  const int rank = std::max(a.rank(), b.rank());
  a = builder.with_rank(a, rank);
  b = builder.with_rank(b, rank);
  const int64_t m = a.shape[rank - 2], k = a.shape[rank - 1], n = b.shape[rank - 1];
  if (b.shape[rank - 2] != k)
    refuse("cannot multiply matrices of {} and {}", shape_text(a.shape), shape_text(b.shape));
  const Shape batch =
      broadcast_shape({a.shape.begin(), a.shape.end() - 2}, {b.shape.begin(), b.shape.end() - 2});
  const int64_t count = element_count(batch);
  const auto batched = [&](int64_t rows, int64_t columns) {
    Shape shape = batch;
    shape.insert(shape.end(), {rows, columns});
    return shape;
  };
  if (b.is_constant() && element_count(b.shape) == k * n) {
    return fully_connected(builder, a, builder.transpose(builder.reshape(b, {k, n}), {1, 0}),
                           zero_bias(builder, n));
  }
  if (a.is_constant() && element_count(a.shape) == m * k) {
    return swap_last_axes(builder, fully_connected(builder, swap_last_axes(builder, b),
                                                   builder.reshape(a, {m, k}), zero_bias(builder, m)));
  }
  a = builder.reshape(builder.expand(a, batched(m, k)), {count, m, k});
  b = builder.reshape(builder.expand(b, batched(k, n)), {count, k, n});
  if (!a.is_constant() && !b.is_constant())
    return builder.reshape(builder.apply(MatMul{}, {a, b}), batched(m, n));

  // A batch of constant matrices: each is one group of a convolution.
  const bool swapped = b.is_constant();
  const Operand weights = swapped ? swap_last_axes(builder, b) : a,
                x = swapped ? swap_last_axes(builder, a) : b;
  const int64_t filters = weights.shape[1], pixels = x.shape[2];
  Operand product =
      builder.apply(Conv{.groups = count}, {builder.reshape(x, {1, count * k, pixels, 1}),
                                            builder.reshape(weights, {count * filters, k, 1, 1}),
                                            zero_bias(builder, count * filters)});
  product = builder.reshape(product, batched(filters, pixels));
  return swapped ? swap_last_axes(builder, product) : product;
}

// For each output along an axis: the kernel's size over the number of its positions that count.
std::vector<float> divisor_corrections(const Window& window, const Window& counted, int axis, int64_t size) {
  std::vector<float> corrections;
  for (int64_t out = 0; out < window.output_size(axis, size); ++out) {
    int64_t count = 0;
    for (int64_t k = 0; k < window.kernel[axis]; ++k) {
      const int64_t in = out * window.stride[axis] + k * window.dilation[axis] - window.pad_begin[axis];
      count += in >= -counted.pad_begin[axis] && in < size + counted.pad_end[axis];
    }
    if (count == 0) refuse("a pool's window lies wholly in the padding, where it has no average");
    corrections.push_back(static_cast<float>(window.kernel[axis]) / count);
  }
  return corrections;
}

}  // namespace

Operand swap_last_axes(GraphBuilder& builder, const Operand& x) {
  if (x.rank() < 2) return x;
  std::vector<int> order(x.rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[x.rank() - 2], order[x.rank() - 1]);
  return builder.transpose(x, order);
}

Operand zero_bias(GraphBuilder& builder, int64_t channels) {
  return builder.expand(Operand::scalar(0), {channels});
}

Operand fully_connected(GraphBuilder& builder, const Operand& x, const Operand& weights,
                        const Operand& bias) {
  check_tensor_shape(x.shape);
  if (weights.rank() != 2 || x.rank() == 0 || x.shape.back() != weights.shape[1]) {
    refuse("weights of {} do not suit an input of {}", shape_text(weights.shape), shape_text(x.shape));
  }
  const int64_t n = weights.shape[0], k = weights.shape[1], rows = element_count(x.shape) / k;
  const Operand pixels = rows == 1 ? builder.reshape(x, {1, k, 1, 1})
                                   : builder.transpose(builder.reshape(x, {1, rows, 1, k}), {0, 3, 1, 2});
  const Operand product = builder.apply(Conv{}, {pixels, builder.reshape(weights, {n, k, 1, 1}), bias});
  Shape shape = x.shape;
  shape.back() = n;
  return builder.reshape(rows == 1 ? product : builder.transpose(product, {0, 2, 3, 1}), shape);
}

Operand matrix_product(GraphBuilder& builder, const Operand& a, const Operand& b) {
  if (a.rank() == 0 || b.rank() == 0) refuse("a scalar is not a matrix");
  const Operand product = batched_product(builder, a.rank() == 1 ? builder.with_rank(a, 2) : a,
                                          b.rank() == 1 ? builder.reshape(b, {b.shape[0], 1}) : b);
  Shape shape = product.shape;
  if (a.rank() == 1) shape.erase(shape.end() - 2);
  if (b.rank() == 1) shape.pop_back();
  return builder.reshape(product, shape);
}

Operand average_pool(GraphBuilder& builder, const Operand& x, const Window& window, const Window& counted) {
  windowed_shape(window, x.shape);
  if (window == Window{.kernel = {x.shape[2], x.shape[3]}, .stride = window.stride}) {
    return builder.apply(Reduce{Reduce::Kind::mean, {2, 3}}, {x});
  }
  const int64_t channels = x.shape[1];
  const auto [height, width] = window.kernel;
  const Operand weights =
      builder.expand(Operand::scalar(1.0F / (height * width)), {channels, 1, height, width});
  Operand average = builder.apply(Conv{.window = window, .groups = channels, .own_share = 0},
                                  {x, weights, zero_bias(builder, channels)});
  builder.budget.spend(average.shape[2] * height + average.shape[3] * width);
  const Operand correction =
      builder.multiply(along_axis(divisor_corrections(window, counted, 0, x.shape[2]), 2, 4),
                       along_axis(divisor_corrections(window, counted, 1, x.shape[3]), 3, 4));
  if (std::ranges::all_of(correction.reals->data, [](float factor) { return factor == 1; })) return average;
  return builder.multiply(average, correction);
}

void pad_to_same_size(Window& window, int axis, int64_t size, bool extra_at_end) {
  const int64_t stride = window.stride[axis];
  const int64_t total =
      std::max<int64_t>((ceil_div(size, stride) - 1) * stride + window.span(axis) - size, 0);
  window.pad_begin[axis] = extra_at_end ? total / 2 : total - total / 2;
  window.pad_end[axis] = total - window.pad_begin[axis];
}

}  // namespace nngen
