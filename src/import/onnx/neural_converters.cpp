// Convolution, pooling and matrix products.
#include <algorithm>
#include <span>

#include "base/integers.h"
#include "graph/shape_rules.h"
#include "import/composites.h"
#include "import/logic.h"
#include "import/numbering.h"
#include "import/onnx/call.h"
#include "import/transposed_conv.h"
#include "import/volume.h"

namespace nngen::onnx_import {
namespace {

// Two of a node's spatial axes, which a Window stands for. A negative one is absent, and has size 1.
struct Plane {
  Call& call;
  int axes;  // How many the node has.
  std::array<int, 2> taken;

  Window::Pair of(std::span<const int64_t> values, int64_t absent) const {
    return {taken[0] < 0 ? absent : values[taken[0]], taken[1] < 0 ? absent : values[taken[1]]};
  }
  Window::Pair sizes(const Operand& x) const { return of(std::span(x.shape).subspan(2), 1); }
};

// The last two axes; a tensor with only one is an image of one row.
Plane image_plane(Call& call) {
  const int axes = call.input(0).rank() - 2;
  if (axes < 1 || axes > 3)
    refuse("only 1-D, 2-D and 3-D windows are supported, not {}", shape_text(call.input(0).shape));
  return {call, axes, {axes - 2, axes - 1}};
}

Plane depth_plane(Call& call) { return {call, 3, {0, -1}}; }

Operand as_image(GraphBuilder& builder, const Operand& x) {
  return x.rank() == 4 ? x : builder.reshape(x, {x.shape[0], x.shape[1], 1, x.shape[2]});
}

Operand with_input_rank(Call& call, const Operand& image) {
  if (call.input(0).rank() == 4) return image;
  return call.builder.reshape(image, {image.shape[0], image.shape[1], image.shape[3]});
}

// `per_axis` values for each spatial axis, from `least` up; returns those of the given part.
Window::Pair window_pair(const Plane& plane, const std::string& name, int64_t least, int per_axis = 1,
                         int part = 0) {
  const int count = per_axis * plane.axes;
  const Shape values = plane.call.attribute<Shape>(name).value_or(Shape(count, least));
  const auto is_legal = [&](int64_t value) { return value >= least && value <= max_tensor_elements; };
  if (std::ssize(values) != count || !std::ranges::all_of(values, is_legal))
    refuse("the attribute '{}' needs {} values from {} to {}", name, count, least, max_tensor_elements);
  return plane.of(std::span(values).subspan(part * plane.axes), least);
}

enum class AutoPad { off, valid, same_upper, same_lower };

// The window with the pads that the node spells out.
Window explicit_window(const Plane& plane, Window::Pair kernel) {
  return {kernel, window_pair(plane, "strides", 1), window_pair(plane, "dilations", 1),
          window_pair(plane, "pads", 0, 2, 0), window_pair(plane, "pads", 0, 2, 1)};
}

AutoPad read_auto_pad(Call& call, const Window& window) {
  using enum AutoPad;
  const auto mode = call.choice<AutoPad>(
      "auto_pad",
      {{"NOTSET", off}, {"", off}, {"VALID", valid}, {"SAME_UPPER", same_upper}, {"SAME_LOWER", same_lower}});
  if (mode != off && (window.pad_begin != Window::Pair{} || window.pad_end != Window::Pair{}))
    refuse("it has both pads and auto_pad");
  return mode;
}

bool keeps_size(AutoPad mode) { return mode == AutoPad::same_upper || mode == AutoPad::same_lower; }

Window read_window(const Plane& plane, Window::Pair sizes, Window::Pair kernel) {
  Window window = explicit_window(plane, kernel);
  const AutoPad mode = read_auto_pad(plane.call, window);
  if (!keeps_size(mode)) return window;
  for (int axis : {0, 1}) pad_to_same_size(window, axis, sizes[axis], mode == AutoPad::same_upper);
  return window;
}

Window::Pair read_kernel(const Plane& plane) {
  const Operand &x = plane.call.input(0), &weights = plane.call.input(1);
  if (weights.rank() != x.rank())
    refuse("weights of {} do not suit an input of {}", shape_text(weights.shape), shape_text(x.shape));
  check_tensor_shape(weights.shape);
  const Window::Pair kernel = plane.sizes(weights);
  if (plane.call.attribute<Shape>("kernel_shape") && window_pair(plane, "kernel_shape", 1) != kernel) {
    refuse("its kernel_shape does not agree with its weights of {}", shape_text(weights.shape));
  }
  return kernel;
}

Window conv_window(const Plane& plane) {
  return read_window(plane, plane.sizes(plane.call.input(0)), read_kernel(plane));
}

Window transposed_window(const Plane& plane) {
  Window window = explicit_window(plane, read_kernel(plane));
  const AutoPad mode = read_auto_pad(plane.call, window);
  const bool has_shape = plane.call.attribute<Shape>("output_shape").has_value();
  const Window::Pair shape = window_pair(plane, "output_shape", 1), sizes = plane.sizes(plane.call.input(0)),
                     extra = window_pair(plane, "output_padding", 0);
  for (int axis : {0, 1}) {
    if (has_shape || keeps_size(mode)) {
      crop_transposed_to(window, axis, sizes[axis],
                         has_shape ? shape[axis] : sizes[axis] * window.stride[axis],
                         mode == AutoPad::same_upper, extra[axis]);
    } else {
      window.pad_end[axis] -= extra[axis];
    }
  }
  return window;
}

template <bool transposed>
Results convert_conv(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto window_of = transposed ? transposed_window : conv_window;
  const Conv conv{window_of(image_plane(call)), call.integer("group", 1)};
  const Operand &x = call.input(0), &weights = call.input(1), *bias = call.optional_input(2);
  const auto planar = [&](const Operand& image, const Operand& filters) {
    if (transposed) return transposed_conv(builder, image, filters, bias ? *bias : Operand::scalar(0), conv);
    return builder.apply(conv, {image, filters, bias ? *bias : zero_bias(builder, filters.shape[0])});
  };
  if (x.rank() == 5)
    return {(transposed ? transposed_volume_conv : volume_conv)(builder, x, weights,
                                                                window_of(depth_plane(call)), planar)};
  const Operand image = as_image(builder, x);
  return {with_input_rank(call, planar(image, as_image(builder, weights)))};
}

// Adding up patches is a transposed convolution whose taps each pick one channel.
Results convert_columns_to_image(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand& x = call.input(0);
  const Shape &size = call.input(1).as_integers().data, &block = call.input(2).as_integers().data;
  if (x.rank() != 3 || size.size() != 2 || block.size() != 2) refuse("only 2-D images are supported");
  check_tensor_shape(size);
  check_tensor_shape(block);
  Window window = explicit_window({call, 2, {0, 1}}, {block[0], block[1]});
  const int64_t taps = block[0] * block[1], channels = x.shape[1] / taps;
  const Shape grid = windowed_shape(window, {x.shape[0], x.shape[1], size[0], size[1]});
  for (int axis : {0, 1}) {
    window.pad_end[axis] =
        (grid[2 + axis] - 1) * window.stride[axis] + window.span(axis) - window.pad_begin[axis] - size[axis];
  }
  const Operand eye =
      compare(builder, Relation::equal, diagonal_numbers(builder, {taps, taps}), whole_number(0));
  const Operand weights =
      builder.reshape(builder.expand(Operand::constant(*eye.as_reals()), {channels, taps, taps}),
                      {x.shape[1], 1, block[0], block[1]});
  return {
      transposed_conv(builder, builder.reshape(x, grid), weights, Operand::scalar(0), {window, channels})};
}

Window read_pool_window(const Plane& plane, Window::Pair sizes) {
  plane.call.required<Shape>("kernel_shape");
  return read_window(plane, sizes, window_pair(plane, "kernel_shape", 1));
}

// ceil_mode adds a last, partial window, unless that would start beyond the input.
Window with_ceil_mode(Call& call, Window::Pair sizes, Window window) {
  if (!call.flag("ceil_mode")) return window;
  for (int axis : {0, 1}) {
    const int64_t input_end = window.pad_begin[axis] + sizes[axis];
    const int64_t slack = input_end + window.pad_end[axis] - window.span(axis);
    const int64_t last_start = round_up(slack, window.stride[axis]);
    if (slack > -window.stride[axis] && last_start < input_end) window.pad_end[axis] += last_start - slack;
  }
  return window;
}

// x has the shape of the node's input.
Operand pool_by_planes(Call& call, const Operand& x, Operand (*pool)(const Plane&, const Operand& image)) {
  const Plane plane = image_plane(call);
  if (x.rank() < 5) return with_input_rank(call, pool(plane, as_image(call.builder, x)));
  return volume_pool(
      call.builder, x, [&](const Operand& image) { return pool(plane, image); },
      [&](const Operand& image) { return pool(depth_plane(call), image); });
}

Operand max_pool_of(const Plane& plane, const Operand& image) {
  const auto spatial = [&](const Shape& pads) {
    return pads.empty() ? Window::Pair{} : plane.of(std::span(pads).subspan(2), 0);
  };
  const Operand& x = plane.call.input(0);
  const Window::Pair begin = spatial(x.pool_pad_begin), end = spatial(x.pool_pad_end);
  Window::Pair padded = plane.sizes(x);
  for (int axis : {0, 1}) padded[axis] += begin[axis] + end[axis];
  Window window = with_ceil_mode(plane.call, padded, read_pool_window(plane, padded));
  for (int axis : {0, 1}) {
    window.pad_begin[axis] += begin[axis];
    window.pad_end[axis] += end[axis];
  }
  return plane.call.builder.apply(MaxPool{window}, {image});
}

Results convert_max_pool(Call& call) {
  call.flag("storage_order");  // It orders only the output of indices, which is refused.
  return {pool_by_planes(call, call.input(0), max_pool_of)};
}

Operand average_pool_of(const Plane& plane, const Operand& image) {
  const Window::Pair sizes = plane.sizes(plane.call.input(0));
  const Window window = read_pool_window(plane, sizes);
  const Window counted = plane.call.flag("count_include_pad") ? window : Window{};
  return average_pool(plane.call.builder, image, with_ceil_mode(plane.call, sizes, window), counted);
}

Results convert_average_pool(Call& call) { return {pool_by_planes(call, call.input(0), average_pool_of)}; }

Operand sum_pool_of(const Plane& plane, const Operand& image) {
  const Window::Pair sizes = plane.sizes(plane.call.input(0));
  const Window window = with_ceil_mode(plane.call, sizes, read_pool_window(plane, sizes));
  GraphBuilder& builder = plane.call.builder;
  const Operand average = average_pool(builder, image, window, window);
  return builder.multiply(average, Operand::scalar(window.kernel[0] * window.kernel[1]));
}

template <bool global>
Results convert_norm_pool(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto order = static_cast<float>(call.integer("p", 2));
  if (order < 1) refuse("the attribute p = {} is not supported", order);
  const Operand magnitudes = builder.apply(Unary{Unary::Kind::abs}, {call.input(0)});
  const Operand powers = builder.apply(Unary{Unary::Kind::power, order}, {magnitudes});
  Reduce whole{Reduce::Kind::sum};
  for (int axis = powers.axis(2); axis < powers.rank(); ++axis) whole.axes.push_back(axis);
  const Operand sums = global ? builder.apply(whole, {powers}) : pool_by_planes(call, powers, sum_pool_of);
  return {builder.apply(Unary{Unary::Kind::power, 1 / order}, {sums})};
}

Results convert_mat_mul(Call& call) { return {matrix_product(call.builder, call.input(0), call.input(1))}; }

Results convert_gemm(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto matrix = [&](size_t index, const char* transposed) {
    const Operand& x = call.input(index);
    if (x.rank() != 2) refuse("{} is not a matrix", shape_text(x.shape));
    return call.flag(transposed) ? builder.transpose(x, {1, 0}) : x;
  };
  const auto scaled = [&](const Operand& x, float factor) {
    return factor == 1 ? x : builder.multiply(x, Operand::scalar(factor));
  };
  const Operand a = matrix(0, "transA"), b = matrix(1, "transB");
  const float alpha = call.real("alpha", 1), beta = call.real("beta", 1);
  const Operand* c = call.optional_input(2);
  const Operand addend = builder.with_rank(c ? scaled(*c, beta) : Operand::scalar(0), 2);
  if (b.is_constant() && addend.is_constant() && addend.shape[0] == 1) {
    const Operand bias = builder.reshape(builder.expand(addend, {1, b.shape[1]}), {b.shape[1]});
    return {fully_connected(builder, a, builder.transpose(scaled(b, alpha), {1, 0}), bias)};
  }
  const Operand product = scaled(matrix_product(builder, a, b), alpha);
  return {c ? builder.add(product, addend) : product};
}

}  // namespace

Converters neural_converters() {
  return {
      {"AveragePool", convert_average_pool},
      {"Col2Im", convert_columns_to_image},
      {"Conv", convert_conv<false>},
      {"ConvTranspose", convert_conv<true>},
      {"Gemm", convert_gemm},
      {"GlobalLpPool", convert_norm_pool<true>},
      {"LpPool", convert_norm_pool<false>},
      {"MatMul", convert_mat_mul},
      {"MaxPool", convert_max_pool},
  };
}

}  // namespace nngen::onnx_import
