#include "import/gather.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen {
namespace {

// `period` indices that recur `count` times, each time `step` further on.
struct IndexPattern {
  int64_t period = 1, count = 1, step = 1;
  bool repeats_elements = false;  // The indices of a period are equal, so one slice serves them all.

  int64_t length() const { return period * count; }
  int64_t slices() const { return repeats_elements ? 1 : period; }
};

// The pattern at the front that covers most indices for each slice.
IndexPattern leading_pattern(std::span<const int64_t> indices) {
  constexpr int64_t longest_period = 64;
  const int64_t size = std::ssize(indices);
  IndexPattern best;
  for (int64_t period = 1; period <= std::min(longest_period, size / 2); ++period) {
    const int64_t step = indices[period] - indices[0];
    int64_t end = period;
    while (end < size && indices[end] - indices[end - period] == step) ++end;
    const bool equal = std::ranges::count(indices.first(period), indices[0]) == period;
    const IndexPattern pattern{period, end / period, step, equal};
    if (pattern.length() * best.slices() > best.length() * pattern.slices()) best = pattern;
    if (best.length() == size && best.slices() == 1) break;
  }
  return best;
}

Shape resized_axis(Shape shape, int axis, int64_t size) {
  shape[axis] = size;
  return shape;
}

Operand gather_pattern(GraphBuilder& builder, const Operand& x, int axis, std::span<const int64_t> indices,
                       const IndexPattern& pattern) {
  const Shape strand_shape = resized_axis(x.shape, axis, pattern.count);
  const auto strand = [&](int64_t first) {
    if (pattern.step == 0) return builder.expand(builder.slice(x, axis, first, 1), strand_shape);
    return builder.slice(x, axis, first, pattern.count, pattern.step);
  };
  if (pattern.repeats_elements || pattern.period == 1) {
    return repeat_elements(builder, strand(indices[0]),
                           resized_axis(Shape(x.rank(), 1), axis, pattern.period));
  }
  Shape column = strand_shape;
  column.insert(column.begin() + axis + 1, 1);
  std::vector<Operand> strands;
  for (const int64_t first : indices.first(pattern.period))
    strands.push_back(builder.reshape(strand(first), column));
  return builder.reshape(builder.concat(strands, axis + 1), resized_axis(x.shape, axis, pattern.length()));
}

Operand repeat_axes(GraphBuilder& builder, const Operand& x, const Shape& factors, bool whole) {
  if (factors.size() != x.shape.size()) refuse("{} needs {} factors", shape_text(x.shape), x.rank());
  check_tensor_shape(factors);
  Shape split, expanded, result;
  for (int axis = 0; axis < x.rank(); ++axis) {
    split.push_back(x.shape[axis]);
    expanded.push_back(x.shape[axis]);
    result.push_back(x.shape[axis] * factors[axis]);
    if (factors[axis] == 1) continue;
    split.insert(split.end() - whole, 1);
    expanded.insert(expanded.end() - whole, factors[axis]);
  }
  return builder.reshape(builder.expand(builder.reshape(x, split), expanded), result);
}

int64_t padded_source(Padding::Mode mode, int64_t index, int64_t size) {
  if (mode == Padding::Mode::edge || size == 1) return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t period = mode == Padding::Mode::wrap ? size : 2 * size - 2;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - phase;
}

// The margin of positions first..end, which lie outside the axis.
Operand margin(GraphBuilder& builder, const Operand& x, int axis, int64_t first, int64_t end,
               const Padding& padding) {
  const Shape shape = resized_axis(x.shape, axis, end - first);
  check_tensor_shape(shape);
  if (padding.mode == Padding::Mode::constant) {
    const Operand value = builder.reshape(padding.value, Shape(x.rank(), 1));
    return x.is_constant() ? builder.expand(value, shape) : builder.apply_unfolded(Expand{shape}, {value});
  }
  builder.budget.spend_on_indices(end - first);
  Shape indices;
  for (int64_t i = first; i < end; ++i) indices.push_back(padded_source(padding.mode, i, x.shape[axis]));
  return gather_axis(builder, x, axis, indices);
}

}  // namespace

Operand gather_axis(GraphBuilder& builder, const Operand& x, int axis, const Shape& indices) {
  check_size_limits(resized_axis(x.shape, axis, std::ssize(indices)));
  builder.budget.spend_on_indices(std::ssize(indices));
  for (const int64_t index : indices) {
    if (index < 0 || index >= x.shape[axis])
      refuse("index {} is outside an axis of {}", index, x.shape[axis]);
  }
  if (indices.empty()) return builder.slice(x, axis, 0, 0);
  std::vector<Operand> parts;
  for (std::span<const int64_t> rest = indices; !rest.empty();) {
    const IndexPattern pattern = leading_pattern(rest);
    parts.push_back(gather_pattern(builder, x, axis, rest, pattern));
    rest = rest.subspan(pattern.length());
  }
  return builder.concat(parts, axis);
}

Operand repeat_elements(GraphBuilder& builder, const Operand& x, const Shape& factors) {
  return repeat_axes(builder, x, factors, false);
}

Operand tile(GraphBuilder& builder, const Operand& x, const Shape& factors) {
  return repeat_axes(builder, x, factors, true);
}

Operand pad(GraphBuilder& builder, Operand x, const Padding& padding) {
  check_tensor_shape(x.shape);
  if (x.coding && x.coding->grid && padding.value.is_constant()) {
    const Grid grid = *x.coding->grid;
    const std::shared_ptr<Coding> coding = std::exchange(x.coding, nullptr);
    const auto zero = static_cast<float>(grid.zero_point + code_offset(coding->type));
    Padding real = padding;
    real.value =
        builder.multiply(builder.add(padding.value, Operand::scalar(-zero)), Operand::scalar(grid.scale));
    Operand padded = pad(builder, x, real);
    padded.type = x.type;
    padded.coding = coding;
    return padded;
  }
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t before = padding.begin[axis], after = padding.end[axis];
    if (std::min(before, after) < -x.shape[axis] || std::max(before, after) > max_tensor_elements) {
      refuse("cannot pad an axis of {} by {} and {}", x.shape[axis], before, after);
    }
    const int64_t first = std::max<int64_t>(-before, 0);
    const int64_t size = x.shape[axis] - first + std::min<int64_t>(after, 0);
    if (size < 1) refuse("negative padding leaves nothing of axis {}", axis);
    x = builder.slice(x, axis, first, size);
    std::vector<Operand> parts;
    if (before > 0) parts.push_back(margin(builder, x, axis, -before, 0, padding));
    parts.push_back(x);
    if (after > 0) parts.push_back(margin(builder, x, axis, size, size + after, padding));
    x = builder.concat(parts, axis);
  }
  return x;
}

}  // namespace nngen
