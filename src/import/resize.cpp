#include "import/resize.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "import/gather.h"
#include "import/interpolate.h"

namespace nngen {
namespace {

int64_t nearest_index(double position, const Resampling& how, int64_t size) {
  using enum Resampling::Rounding;
  const Resampling::Rounding rounding = how.rounding;
  const double half = 0.5 + how.tie_tolerance;
  const double shift = rounding == half_up ? half : rounding == half_down ? -half : 0;
  const bool down = rounding == floor || rounding == half_up;
  return std::clamp<double>(down ? std::floor(position + shift) : std::ceil(position + shift), 0, size - 1);
}

bool repeats_each_element(const Shape& indices, int64_t size) {
  if (std::ssize(indices) % size != 0) return false;
  const int64_t factor = std::ssize(indices) / size;
  for (int64_t i = 0; i < std::ssize(indices); ++i) {
    if (indices[i] != i / factor) return false;
  }
  return true;
}

// Whole factors wait until the end, where one Expand serves all their axes.
Operand resample_nearest(GraphBuilder& builder, Operand x, const std::vector<ResampledAxis>& axes,
                         const Resampling& how) {
  Shape factors(x.rank(), 1);
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes[axis].positions.empty()) continue;
    Shape indices;
    for (const double position : axes[axis].positions)
      indices.push_back(nearest_index(position, how, x.shape[axis]));
    if (repeats_each_element(indices, x.shape[axis])) {
      factors[axis] = std::ssize(indices) / x.shape[axis];
    } else {
      x = gather_axis(builder, x, axis, indices);
    }
  }
  return repeat_elements(builder, x, factors);
}

// The cubic is that of Keys (1981).
double filter_weight(const Resampling& how, double distance) {
  if (how.filter == Resampling::Filter::linear) return std::max(1 - distance, 0.0);
  const double a = how.cubic_coefficient;
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

std::vector<FilterTap> filter_taps(ImportBudget& budget, const ResampledAxis& axis, int64_t size,
                                   const Resampling& how) {
  const int64_t reach = std::ceil(axis.filter_stretch * (how.filter == Resampling::Filter::linear ? 1 : 2));
  budget.spend_on_indices(visited_elements({2 * reach, std::ssize(axis.positions) + 1}));
  std::vector<FilterTap> taps(2 * reach);
  for (const double position : axis.positions) {
    const double near = std::clamp<double>(position, -1, size);
    int64_t index = static_cast<int64_t>(std::floor(near)) - reach + 1;
    double total = 0;
    for (FilterTap& tap : taps) {
      tap.indices.push_back(std::clamp<int64_t>(index, 0, size - 1));
      const bool excluded = how.exclude_outside && tap.indices.back() != index;
      tap.weights.push_back(excluded ? 0 : filter_weight(how, std::abs(index - near) / axis.filter_stretch));
      total += tap.weights.back();
      ++index;
    }
    for (FilterTap& tap : taps) tap.weights.back() /= total;
  }
  std::erase_if(taps, [](const FilterTap& tap) {
    return std::ranges::count(tap.weights, 0.0F) == std::ssize(tap.weights);
  });
  return taps;
}

// Turning an axis innermost costs passes over the smaller tensors, which pays once they are small enough.
bool suits_array(const Operand& x, const std::vector<ResampledAxis>& axes, const Resampling& how) {
  constexpr int64_t least_factor = 3;
  if (how.filter != Resampling::Filter::linear || x.rank() != 4 || x.is_constant()) return false;
  int grown = 0;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes[axis].positions.empty()) continue;
    if (axis == 0 || x.shape[axis] == 1 || std::ssize(axes[axis].positions) < least_factor * x.shape[axis])
      return false;
    ++grown;
  }
  return grown == 2;
}

}  // namespace

Operand along_axis(std::vector<float> values, int axis, int rank) {
  Shape shape(rank, 1);
  shape[axis] = std::ssize(values);
  return Operand::constant(FloatTensor{shape, std::move(values)});
}

Operand resample(GraphBuilder& builder, Operand x, const std::vector<ResampledAxis>& axes,
                 const Resampling& how) {
  if (how.filter == Resampling::Filter::nearest) return resample_nearest(builder, x, axes, how);
  const bool on_array = suits_array(x, axes, how);
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes[axis].positions.empty()) continue;
    const std::vector<FilterTap> taps = filter_taps(builder.budget, axes[axis], x.shape[axis], how);
    if (on_array) {
      x = interpolate_on_array(builder, x, axis, taps);
      continue;
    }
    std::optional<Operand> sum;
    for (const FilterTap& tap : taps) {
      const Operand term = builder.multiply(gather_axis(builder, x, axis, tap.indices),
                                            along_axis(tap.weights, axis, x.rank()));
      sum = sum ? builder.add(*sum, term) : term;
    }
    x = sum.value_or(x);
  }
  return x;
}

}  // namespace nngen
