#include "ops/gradient.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/error.h"
#include "base/integers.h"
#include "ops/conv.h"
#include "ops/elementwise.h"
#include "ops/movement.h"
#include "ops/reduce.h"

namespace nngen {
namespace {

// The slope at x, where the function is y.
FloatTensor slopes_of(const Unary& op, const FloatTensor& x, const FloatTensor& y) {
  const auto each = [&](auto slope) {
    return broadcast_map(x, y, [slope](float in, float out) -> float { return slope(in, out); });
  };
  const float alpha = op.alpha;
  using enum Unary::Kind;
  switch (op.kind) {
    case clip:
      return each([](float in, float out) { return in == out ? 1.0F : 0.0F; });
    case leaky_relu:
      return each([=](float in, float) { return in < 0 ? alpha : 1.0F; });
    case hard_sigmoid:
      return each([=](float, float out) { return out * (1 - out) > 0 ? alpha : 0.0F; });
    case elu:
      return each([=](float in, float out) { return in < 0 ? out + alpha : 1.0F; });
    case power:
      return each([=](float in, float out) { return in == 0 ? 0 : alpha * out / in; });
    case sigmoid:
      return each([](float, float out) { return out * (1 - out); });
    case tanh:
      return each([](float, float out) { return 1 - out * out; });
    case softplus:
      return each([](float, float out) { return -std::expm1(-out); });
    case erf:
      return each([](float in, float) { return 2 * std::numbers::inv_sqrtpi_v<float> * std::exp(-in * in); });
    case exp:
      return y;
    case log:
      return each([](float in, float) { return 1 / in; });
    case sqrt:
      return each([](float, float out) { return out == 0 ? 0 : 0.5F / out; });
    case reciprocal:
      return each([](float, float out) { return -out * out; });
    case abs:
      return each([](float in, float) { return in < 0 ? -1.0F : 1.0F; });
    case step:
      return filled_tensor<float>(x.shape);
    case sin:
      return each([](float in, float) { return std::cos(in); });
    case cos:
      return each([](float in, float) { return -std::sin(in); });
    case asin:
      return each([](float in, float) { return std::abs(in) < 1 ? 1 / std::sqrt(1 - in * in) : 0; });
    case atan:
      return each([](float in, float) { return 1 / (1 + in * in); });
    case floor:
    case ceil:
    case round:
    case round8:
    case round16:
      break;
  }
  return filled_tensor<float>(x.shape, 1);
}

FloatTensor times(const FloatTensor& a, const FloatTensor& b) {
  return evaluate(Binary{Binary::Kind::gate}, a, b);
}

FloatTensor summed_to(FloatTensor tensor, const Shape& shape) {
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (shape[axis] != tensor.shape[axis]) axes.push_back(axis);
  }
  return axes.empty() ? std::move(tensor) : sum_axes<float>(tensor, axes);
}

// visit(output, input, count, stride) for each row of a result's plane: where it lies, and where the pixels
// that one tap reads lie in the input's plane. Padding is left out.
template <typename Visit>
void for_each_tap_row(const Window& window, const Window::Pair& tap, const Shape& input, const Shape& output,
                      Visit visit) {
  const int64_t left = tap[1] * window.dilation[1] - window.pad_begin[1], stride = window.stride[1];
  const int64_t first = ceil_div(std::max<int64_t>(-left, 0), stride),
                end = std::min(output[3], ceil_div(std::max<int64_t>(input[3] - left, 0), stride));
  for (int64_t y = 0; y < output[2] && first < end; ++y) {
    const int64_t row = y * window.stride[0] + tap[0] * window.dilation[0] - window.pad_begin[0];
    if (row >= 0 && row < input[2])
      visit(y * output[3] + first, row * input[3] + first * stride + left, end - first, stride);
  }
}

struct OperandGradient {
  const Operands<float>& operands;
  size_t index;
  const FloatTensor &result, &gradient;

  const FloatTensor& x() const { return *operands[index]; }

  FloatTensor operator()(const Conv& op) const {
    const FloatTensor& weights = *operands[1];
    const int64_t filters = weights.shape[0] / op.groups, depth = weights.shape[1],
                  taps = weights.shape[2] * weights.shape[3], channels = x().shape[1];
    const int64_t pixels = result.shape[2] * result.shape[3], plane = x().shape[2] * x().shape[3];
    const bool is_depthwise = filters == 1 && depth == 1;
    auto total = filled_tensor<float>(x().shape);
    for (int64_t tap = 0; tap < taps; ++tap) {
      // The tap's weights with filters and channels swapped.
      FloatTensor swapped = copy_strided(weights, {op.groups, depth, filters},
                                         {filters * depth * taps, taps, depth * taps}, tap);
      swapped.shape = {channels, filters, 1, 1};
      const FloatTensor mixed =
          is_depthwise ? FloatTensor{} : convolve(Conv{{}, op.groups}, gradient, swapped);
      for (int64_t at = 0; at < x().shape[0] * channels; ++at) {
        const float* from = &(is_depthwise ? gradient : mixed).data[at * pixels];
        const float factor = is_depthwise ? swapped.data[at % channels] : 1;
        float* to = &total.data[at * plane];
        for_each_tap_row(op.window, {tap / weights.shape[3], tap % weights.shape[3]}, x().shape, result.shape,
                         [&](int64_t out, int64_t in, int64_t count, int64_t stride) {
                           for (int64_t i = 0; i < count; ++i) to[in + i * stride] += factor * from[out + i];
                         });
      }
    }
    return total;
  }

  FloatTensor operator()(const MatMul&) const {
    const FloatTensor other = move_data(swap_matrix_axes, *operands[1 - index]);
    return index == 0 ? multiply_matrices(gradient, other) : multiply_matrices(other, gradient);
  }

  FloatTensor operator()(const MaxPool& op) const {
    const int64_t pixels = result.shape[2] * result.shape[3], plane = x().shape[2] * x().shape[3];
    auto total = filled_tensor<float>(x().shape);
    FloatTensor left = gradient;  // Of equal values, the first takes all.
    for (int64_t at = 0; at < x().shape[0] * x().shape[1]; ++at) {
      for (int64_t tap = 0; tap < op.window.kernel[0] * op.window.kernel[1]; ++tap) {
        for_each_tap_row(op.window, {tap / op.window.kernel[1], tap % op.window.kernel[1]}, x().shape,
                         result.shape, [&](int64_t out, int64_t in, int64_t count, int64_t stride) {
                           for (int64_t i = 0; i < count; ++i) {
                             const int64_t from = at * pixels + out + i, to = at * plane + in + i * stride;
                             if (x().data[to] == result.data[from])
                               total.data[to] += std::exchange(left.data[from], 0);
                           }
                         });
      }
    }
    return total;
  }

  FloatTensor operator()(const Reduce& op) const {
    using enum Reduce::Kind;
    if (op.kind == max || op.kind == min) {
      return times(broadcast_map(x(), result, [](float in, float out) { return in == out ? 1.0F : 0.0F; }),
                   gradient);
    }
    const float share = static_cast<float>(result.data.size()) / static_cast<float>(x().data.size());
    return times(filled_tensor<float>(x().shape, op.kind == sum ? 1 : op.kind == mean ? share : 0), gradient);
  }

  FloatTensor operator()(const Unary& op) const { return times(gradient, slopes_of(op, x(), result)); }

  FloatTensor operator()(const Binary& op) const {
    using enum Binary::Kind;
    if (op.kind == multiply || op.kind == gate)
      return summed_to(times(gradient, *operands[1 - index]), x().shape);
    ensure(op.kind == add || op.kind == subtract, "division, Min and Max are spelt out");
    FloatTensor total = summed_to(gradient, x().shape);
    if (op.kind == subtract && index == 1)
      std::ranges::transform(total.data, total.data.begin(), std::negate());
    return total;
  }

  FloatTensor operator()(const Softmax&) const { throw std::logic_error("a Softmax is spelt out"); }
  FloatTensor operator()(const Normalize&) const { throw std::logic_error("a norm is spelt out"); }
  FloatTensor operator()(const Reshape&) const { return {x().shape, gradient.data}; }
  FloatTensor operator()(const Expand&) const { return summed_to(gradient, x().shape); }

  FloatTensor operator()(const Transpose& op) const {
    Transpose inverse = op;
    for (int axis = 0; axis < std::ssize(op.permutation); ++axis)
      inverse.permutation[op.permutation[axis]] = axis;
    return move_data(inverse, gradient);
  }

  FloatTensor operator()(const Slice& op) const {
    auto places = filled_tensor<int32_t>(x().shape);
    std::iota(places.data.begin(), places.data.end(), 0);
    places = move_data(op, places);
    auto total = filled_tensor<float>(x().shape);
    for (size_t i = 0; i < places.data.size(); ++i) total.data[places.data[i]] = gradient.data[i];
    return total;
  }

  FloatTensor operator()(const Concat& op) const {
    Slice part{Shape(x().shape.size()), Shape(x().shape.size(), 1), x().shape};
    for (size_t before = 0; before < index; ++before) part.start[op.axis] += operands[before]->shape[op.axis];
    return move_data(part, gradient);
  }
};

}  // namespace

FloatTensor operand_gradient(const Operator& op, const std::vector<const FloatTensor*>& operands,
                             size_t index, const FloatTensor& result, const FloatTensor& gradient) {
  return std::visit(OperandGradient{operands, index, result, gradient}, op);
}

FloatTensor middle_tap_gradient(const Conv& op, const FloatTensor& x, const FloatTensor& gradient) {
  const int64_t frames = x.shape[0], channels = x.shape[1], filters = gradient.shape[1];
  const int64_t pixels = gradient.shape[2] * gradient.shape[3], plane = x.shape[2] * x.shape[3];
  auto read = filled_tensor<float>({op.groups, channels / op.groups, frames * pixels});
  for (int64_t at = 0; at < frames * channels; ++at) {
    float* to = &read.data[(at % channels * frames + at / channels) * pixels];
    for_each_tap_row(op.window, {op.window.kernel[0] / 2, op.window.kernel[1] / 2}, x.shape, gradient.shape,
                     [&](int64_t out, int64_t in, int64_t count, int64_t stride) {
                       for (int64_t i = 0; i < count; ++i) to[out + i] = x.data[at * plane + in + i * stride];
                     });
  }
  FloatTensor by_filter = move_data(Transpose{{1, 0, 2, 3}}, gradient);
  by_filter.shape = {op.groups, filters / op.groups, frames * pixels};
  return {{filters, channels / op.groups},
          multiply_matrices(by_filter, move_data(Transpose{{0, 2, 1}}, read)).data};
}

}  // namespace nngen
