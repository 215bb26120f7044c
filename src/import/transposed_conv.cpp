#include "import/transposed_conv.h"

#include <algorithm>

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen {
namespace {

int64_t uncropped_size(const Window& window, int axis, int64_t size) {
  return (size - 1) * window.stride[axis] + window.span(axis);
}

// Along one axis, tap k of input i lands on i * stride + k * dilation: in the block that is
// k * dilation / stride after i's own, at the phase k * dilation % stride.
struct PhaseAxis {
  int64_t stride = 1, dilation = 1;
  int64_t reach = 0;    // The furthest that a tap lands, in blocks.
  int64_t spacing = 1;  // Divides every tap's distance in blocks.
  int64_t first_block = 0, last_block = 0;
  int64_t crop_start = 0, result = 0;

  int64_t taps() const { return reach / spacing + 1; }
  int64_t phase(int64_t k) const { return k * dilation % stride; }
  int64_t tap(int64_t k) const { return (reach - k * dilation / stride) / spacing; }
};

PhaseAxis split_into_phases(const Window& window, int axis, int64_t size) {
  const int64_t begin = window.pad_begin[axis], end = window.pad_end[axis];
  PhaseAxis split{window.stride[axis], window.dilation[axis]};
  split.result = uncropped_size(window, axis, size) - begin - end;
  if (begin < 0 || split.result < 1) refuse("pads of {} and {} leave no result", begin, end);
  split.reach = (window.span(axis) - 1) / split.stride;
  int64_t spacing = 0;
  for (int64_t k = 0; k < window.kernel[axis]; ++k)
    spacing = std::gcd(spacing, k * split.dilation / split.stride);
  split.spacing = std::max<int64_t>(spacing, 1);
  // A Conv cannot skip the edges of its input, so those blocks are computed and cropped.
  split.first_block = std::min(begin / split.stride, split.reach);
  split.last_block = std::max((begin + split.result - 1) / split.stride, size - 1);
  split.crop_start = begin - split.first_block * split.stride;
  return split;
}

// Filters are ordered by group, phase and channel, which keeps a pixel's channels together.
Operand phase_weights(ImportBudget& budget, const FloatTensor& weights, int64_t groups, const PhaseAxis& y,
                      const PhaseAxis& x) {
  const int64_t inputs = weights.shape[0] / groups, outputs = weights.shape[1];
  FloatTensor result{{groups, y.stride, x.stride, outputs, inputs, y.taps(), x.taps()}};
  check_tensor_shape(result.shape);
  budget.spend_on(result.shape);
  result.data.resize(element_count(result.shape));
  const Shape strides = row_major_strides(result.shape);
  auto weight = weights.data.begin();
  for (int64_t c = 0; c < weights.shape[0]; ++c) {
    for (int64_t m = 0; m < outputs; ++m) {
      const int64_t filter = c / inputs * strides[0] + m * strides[3] + c % inputs * strides[4];
      for (int64_t ky = 0; ky < weights.shape[2]; ++ky) {
        const int64_t row = filter + y.phase(ky) * strides[1] + y.tap(ky) * strides[5];
        for (int64_t kx = 0; kx < weights.shape[3]; ++kx)
          result.data[row + x.phase(kx) * strides[2] + x.tap(kx)] = *weight++;
      }
    }
  }
  result.shape = {groups * y.stride * x.stride * outputs, inputs, y.taps(), x.taps()};
  return Operand::constant(std::move(result));
}

Operand phase_bias(GraphBuilder& builder, const Operand& bias, int64_t groups, int64_t phases,
                   int64_t outputs) {
  const Operand grouped = builder.reshape(builder.expand(bias, {groups * outputs}), {groups, 1, outputs});
  return builder.reshape(builder.expand(grouped, {groups, phases, outputs}), {groups * phases * outputs});
}

}  // namespace

Operand transposed_conv(GraphBuilder& builder, const Operand& x, const Operand& weights, const Operand& bias,
                        const Conv& conv) {
  check_tensor_shape(weights.shape);
  const int64_t groups = conv.groups;
  if (x.rank() != 4 || weights.rank() != 4 || weights.shape[0] != x.shape[1] || groups < 1 ||
      x.shape[1] % groups != 0) {
    refuse("weights of {} in {} group(s) do not suit an input of {}", shape_text(weights.shape), groups,
           shape_text(x.shape));
  }
  const auto reals = weights.as_reals();
  const PhaseAxis rows = split_into_phases(conv.window, 0, x.shape[2]),
                  columns = split_into_phases(conv.window, 1, x.shape[3]);
  const Window window{.kernel = {rows.taps(), columns.taps()},
                      .dilation = {rows.spacing, columns.spacing},
                      .pad_begin = {rows.reach - rows.first_block, columns.reach - columns.first_block},
                      .pad_end = {rows.last_block + 1 - x.shape[2], columns.last_block + 1 - x.shape[3]}};
  Operand phased = phase_weights(builder.budget, *reals, groups, rows, columns);
  phased.was_quantized = weights.was_quantized;
  phased.is_stored = weights.is_stored;
  const int64_t n = x.shape[0], outputs = weights.shape[1];
  // The model multiplies each input pixel by each weight.
  const auto count = [](const Shape& shape) { return static_cast<double>(element_count(shape)); };
  const double own_share =
      count({x.shape[2], x.shape[3]}) * count(weights.shape) /
      (count({window.output_size(0, x.shape[2]), window.output_size(1, x.shape[3])}) * count(phased.shape));
  Operand y =
      builder.apply(Conv{.window = window, .groups = groups, .own_share = own_share},
                    {x, phased, phase_bias(builder, bias, groups, rows.stride * columns.stride, outputs)});
  const int64_t height = y.shape[2], width = y.shape[3];
  if (conv.window.stride != Window::Pair{1, 1}) {
    y = builder.reshape(y, {n, groups, rows.stride, columns.stride, outputs, height, width});
    y = builder.reshape(builder.transpose(y, {0, 1, 4, 5, 2, 6, 3}),
                        {n, groups * outputs, height * rows.stride, width * columns.stride});
  }
  return builder.slice(builder.slice(y, 2, rows.crop_start, rows.result), 3, columns.crop_start,
                       columns.result);
}

void crop_transposed_to(Window& window, int axis, int64_t size, int64_t result, bool extra_at_end,
                        int64_t extension) {
  const int64_t surplus = uncropped_size(window, axis, size) - result;
  const int64_t shared = std::max<int64_t>(surplus + extension, 0);
  window.pad_begin[axis] = extra_at_end ? shared / 2 : shared - shared / 2;
  window.pad_end[axis] = surplus - window.pad_begin[axis];
}

}  // namespace nngen
