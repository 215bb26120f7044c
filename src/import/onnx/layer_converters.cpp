// Convolution, pooling and matrix products.
#include <algorithm>

#include "base/integers.h"
#include "import/layers.h"
#include "import/onnx/call.h"
#include "import/transposed_conv.h"
#include "ops/shape_rules.h"

namespace nngen::onnx_import {
namespace {

// A tensor with one spatial axis becomes an image of one row.
Operand as_image(GraphBuilder& builder, const Operand& x) {
  if (x.rank() != 3 && x.rank() != 4)
    refuse("only 1-D and 2-D windows are supported, not {}", shape_text(x.shape));
  return x.rank() == 4 ? x : builder.reshape(x, {x.shape[0], x.shape[1], 1, x.shape[2]});
}

Results with_input_rank(Call& call, const Operand& image) {
  if (call.input(0).rank() == 4) return {image};
  return {call.builder.reshape(image, {image.shape[0], image.shape[1], image.shape[3]})};
}

// `per_axis` values for each spatial axis, from `least` up; returns those of the given part.
Window::Pair window_pair(Call& call, const std::string& name, int64_t least, int per_axis = 1, int part = 0) {
  const int axes = call.input(0).rank() - 2;
  const Shape values = call.attribute<Shape>(name).value_or(Shape(per_axis * axes, least));
  const auto is_legal = [&](int64_t value) { return value >= least && value <= max_tensor_elements; };
  if (std::ssize(values) != per_axis * axes || !std::ranges::all_of(values, is_legal)) {
    refuse("the attribute '{}' needs {} values from {} to {}", name, per_axis * axes, least,
           max_tensor_elements);
  }
  return {axes == 2 ? values[2 * part] : least, values[axes * part + axes - 1]};
}

enum class AutoPad { off, valid, same_upper, same_lower };

// The window with the pads that the node spells out.
Window explicit_window(Call& call, Window::Pair kernel) {
  return {kernel, window_pair(call, "strides", 1), window_pair(call, "dilations", 1),
          window_pair(call, "pads", 0, 2, 0), window_pair(call, "pads", 0, 2, 1)};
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

Window read_window(Call& call, const Operand& image, Window::Pair kernel) {
  Window window = explicit_window(call, kernel);
  const AutoPad mode = read_auto_pad(call, window);
  if (!keeps_size(mode)) return window;
  for (int axis : {0, 1}) pad_to_same_size(window, axis, image.shape[2 + axis], mode == AutoPad::same_upper);
  return window;
}

Window::Pair read_kernel(Call& call, const Operand& weights) {
  const Window::Pair kernel{weights.shape[2], weights.shape[3]};
  if (call.attribute<Shape>("kernel_shape") && window_pair(call, "kernel_shape", 1) != kernel) {
    refuse("its kernel_shape does not agree with its weights of {}", shape_text(weights.shape));
  }
  return kernel;
}

Results convert_conv(Call& call) {
  const Operand x = as_image(call.builder, call.input(0)), weights = as_image(call.builder, call.input(1));
  const Operand* bias = call.optional_input(2);
  const Conv conv{read_window(call, x, read_kernel(call, weights)), call.integer("group", 1)};
  return with_input_rank(
      call, call.builder.apply(conv, {x, weights, bias ? *bias : zero_bias(call.builder, weights.shape[0])}));
}

Results convert_conv_transpose(Call& call) {
  const Operand x = as_image(call.builder, call.input(0)), weights = as_image(call.builder, call.input(1));
  Window window = explicit_window(call, read_kernel(call, weights));
  const AutoPad mode = read_auto_pad(call, window);
  const bool has_shape = call.attribute<Shape>("output_shape").has_value();
  const Window::Pair shape = window_pair(call, "output_shape", 1),
                     extra = window_pair(call, "output_padding", 0);
  for (int axis : {0, 1}) {
    const int64_t size = x.shape[2 + axis];
    if (has_shape || keeps_size(mode)) {
      crop_transposed_to(window, axis, size, has_shape ? shape[axis] : size * window.stride[axis],
                         mode == AutoPad::same_upper, extra[axis]);
    } else {
      window.pad_end[axis] -= extra[axis];
    }
  }
  const Operand* bias = call.optional_input(2);
  return with_input_rank(call, transposed_conv(call.builder, x, weights, bias ? *bias : Operand::scalar(0),
                                               {window, call.integer("group", 1)}));
}

Window read_pool_window(Call& call, const Operand& image) {
  call.required<Shape>("kernel_shape");
  return read_window(call, image, window_pair(call, "kernel_shape", 1));
}

// ceil_mode adds a last, partial window, unless that would start beyond the input.
Window with_ceil_mode(Call& call, const Operand& image, Window window) {
  if (!call.flag("ceil_mode")) return window;
  for (int axis : {0, 1}) {
    const int64_t input_end = window.pad_begin[axis] + image.shape[2 + axis];
    const int64_t slack = input_end + window.pad_end[axis] - window.span(axis);
    const int64_t last_start = round_up(slack, window.stride[axis]);
    if (slack > -window.stride[axis] && last_start < input_end) window.pad_end[axis] += last_start - slack;
  }
  return window;
}

Window::Pair spatial_pads(const Shape& pads) {
  if (pads.empty()) return {};
  return {pads.size() == 4 ? pads[2] : 0, pads.back()};
}

Results convert_max_pool(Call& call) {
  call.flag("storage_order");  // It orders only the output of indices, which is refused.
  const Operand x = as_image(call.builder, call.input(0));
  const Window::Pair begin = spatial_pads(call.input(0).pool_pad_begin),
                     end = spatial_pads(call.input(0).pool_pad_end);
  Operand padded{x.shape};
  for (int axis : {0, 1}) padded.shape[2 + axis] += begin[axis] + end[axis];
  Window window = with_ceil_mode(call, padded, read_pool_window(call, padded));
  for (int axis : {0, 1}) {
    window.pad_begin[axis] += begin[axis];
    window.pad_end[axis] += end[axis];
  }
  return with_input_rank(call, call.builder.apply(MaxPool{window}, {x}));
}

Results convert_average_pool(Call& call) {
  const Operand x = as_image(call.builder, call.input(0));
  const Window window = read_pool_window(call, x);
  const Window counted = call.flag("count_include_pad") ? window : Window{};
  return with_input_rank(call, average_pool(call.builder, x, with_ceil_mode(call, x, window), counted));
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
    return {dense_layer(builder, a, builder.transpose(scaled(b, alpha), {1, 0}), bias)};
  }
  const Operand product = scaled(matrix_product(builder, a, b), alpha);
  return {c ? builder.add(product, addend) : product};
}

}  // namespace

Converters layer_converters() {
  return {
      {"AveragePool", convert_average_pool},
      {"Conv", convert_conv},
      {"ConvTranspose", convert_conv_transpose},
      {"Gemm", convert_gemm},
      {"MatMul", convert_mat_mul},
      {"MaxPool", convert_max_pool},
  };
}

}  // namespace nngen::onnx_import
