// Convolutions, pools, matrix products and the other operators that TFLite defines on NHWC images.
#include <limits>

#include "import/tflite/operation.h"

namespace nngen::tflite_import {
namespace {

template <typename Options>
NodeAttributes window_of(const Options& options) {
  const format::Border border = options.border();
  if (border != format::Border::SAME && border != format::Border::VALID) refuse("its padding is unknown");
  return {{"auto_pad", border == format::Border::SAME ? "SAME_UPPER" : "VALID"},
          {"strides", Shape{options.stride_h(), options.stride_w()}}};
}

// Kernels take the scales of int8 weights to be those of the filters, which lie along `axis`, and ignore the
// zero points.
std::string weights_of(Operation& op, int64_t axis) {
  // Kernels read the uint8 weights of early dynamic-range files as signed, whatever the file says.
  if (op.type(0) == format::Type::FLOAT32 && op.type(1) == format::Type::UINT8)
    throw UnsupportedUse{"uint8 weights on floats"};
  const auto given = op.scales(1);
  if (!given || op.type(1) == format::Type::UINT8) return op.values(1);
  const size_t count = given->scales.size();
  return op.values(1, {given->scales, Shape(count, 0), count > 1 ? axis : 0});
}

// Kernels add an integer bias to the sum of the codes' products, whatever scale it names.
std::string bias_of(Operation& op, size_t bias, size_t image = 0) {
  if (!op.has(bias)) return "";
  const auto x = op.scales(image), weights = op.scales(1);
  const bool is_integer = op.type(bias) == format::Type::INT32 || op.type(bias) == format::Type::INT64;
  if (!x || !weights || !is_integer) return op.values(bias);
  CodeScales product{weights->scales, Shape(weights->scales.size(), 0)};
  for (float& scale : product.scales) scale *= x->scales.front();
  return op.values(bias, product);
}

template <typename Options>
Names convolve(Operation& op, const Options& options, const Shape& to_oihw, int64_t groups) {
  NodeAttributes attributes = window_of(options);
  attributes["dilations"] = Shape{options.dilation_h(), options.dilation_w()};
  attributes["group"] = groups;
  const std::string sums =
      op.node("Conv",
              {op.to_nchw(op.values(0)), op.writer.transpose(weights_of(op, to_oihw.front()), to_oihw),
               bias_of(op, 2)},
              attributes);
  return {op.to_nhwc(op.activate(sums, options.activation()))};
}

Names translate_conv(Operation& op) {
  const int64_t channels = op.size(0, 3), group_size = op.size(1, 3);
  return convolve(op, op.options<format::Conv>(), {0, 3, 1, 2},
                  group_size > 0 && channels > group_size ? channels / group_size : 1);
}

// Converters have written wrong multipliers, so TFLite goes by the shapes.
Names translate_depthwise(Operation& op) {
  const auto& options = op.options<format::Depthwise>();
  const int64_t channels = op.size(0, 3);
  return convolve(op, options, {3, 0, 1, 2},
                  channels > 0 ? channels : op.size(1, 3) / std::max(options.multiplier(), 1));
}

std::string spread(Operation& op, size_t input, size_t bias, const NodeAttributes& window) {
  return op.node("ConvTranspose",
                 {op.to_nchw(op.values(input)), op.writer.transpose(weights_of(op, 0), {3, 0, 1, 2}),
                  bias_of(op, bias, input)},
                 window);
}

// Its inputs are the output's shape, the weights, the image and a bias.
Names translate_transpose_conv(Operation& op) {
  const auto& options = op.options<format::TransposeConv>();
  NodeAttributes window = window_of(options);
  const Shape strides = std::get<Shape>(window["strides"]), shape = op.constant(0) ? op.integers(0) : Shape{};
  if (shape.size() == 4) {
    window["output_shape"] = Shape{shape[1], shape[2]};
  } else if (options.border() == format::Border::VALID) {  // As Keras works the shape out.
    window["output_padding"] = Shape{std::max<int64_t>(strides[0] - op.size(1, 1), 0),
                                     std::max<int64_t>(strides[1] - op.size(1, 2), 0)};
  }
  const std::string image = op.to_nhwc(op.activate(spread(op, 2, 3, window), options.activation()));
  if (shape.size() == 4) return {image};
  return {op.node("Reshape", {image, op.stored(0)})};  // Refuses a computed shape other than the usual one.
}

// MediaPipe's operator. Its options are a C struct.
Names translate_transpose_conv_bias(Operation& op) {
  constexpr int32_t same = 1, valid = 2;
  struct {
    int32_t border, stride_w, stride_h;
  } options{};
  const std::string_view bytes = op.custom_options();
  if (bytes.size() >= sizeof options) std::memcpy(&options, bytes.data(), sizeof options);
  if (options.border != same && options.border != valid) refuse("its padding is unknown");
  const Shape strides{options.stride_h, options.stride_w};
  for (const int axis : {0, 1}) {
    const int64_t size = op.size(0, 1 + axis), kernel = op.size(1, 1 + axis);
    if (options.border == same &&
        (size < 0 || strides[axis] < 1 || kernel != strides[axis] || size % kernel != 0))
      throw UnsupportedUse{"SAME padding that crops"};
  }
  return {op.to_nhwc(spread(op, 0, 2, {{"strides", strides}}))};
}

std::string pool(Operation& op, const char* type, const std::string& image) {
  const auto& options = op.options<format::Pool>();
  NodeAttributes attributes = window_of(options);
  attributes["kernel_shape"] = Shape{options.height(), options.width()};
  return op.node(type, {image}, attributes);
}

Names pool_result(Operation& op, const std::string& image) {
  return {op.to_nhwc(op.activate(image, op.options<format::Pool>().activation()))};
}

// A pad with minus infinity must be the pool's direct input, to become its own padding.
Names translate_max_pool(Operation& op) {
  std::optional<Operation> pad = op.producer(0, "PADV2");
  const Operand* value = pad ? pad->constant(2) : nullptr;
  const bool pads_with_lowest = value && value->reals && value->reals->data.size() == 1 &&
                                value->reals->data[0] <= std::numeric_limits<float>::lowest();
  return pool_result(
      op, pool(op, "MaxPool", pad && pads_with_lowest ? padded_input(*pad, true) : op.to_nchw(op.values(0))));
}

Names translate_average_pool(Operation& op) {
  return pool_result(op, pool(op, "AveragePool", op.to_nchw(op.values(0))));
}

Names translate_l2_pool(Operation& op) {
  const std::string x = op.to_nchw(op.values(0));
  return pool_result(op, op.node("Sqrt", {pool(op, "AveragePool", op.node("Mul", {x, x}))}));
}

Names translate_dense(Operation& op) {
  const auto& options = op.options<format::Dense>();
  if (options.weights_format() != 0) throw UnsupportedUse{"shuffled weights"};
  const auto scales = op.scales(1);
  const bool heeds_zero_point = op.scales(0) && scales && scales->scales.size() == 1;
  const std::string x = op.values(0), weights = heeds_zero_point ? op.values(1) : weights_of(op, 0),
                    open = op.writer.list({-1});
  const auto reshape = [&](const std::string& tensor, const Names& sizes) {
    return op.node("Reshape", {tensor, op.node("Concat", sizes, {{"axis", 0}})});
  };
  const std::string rows = reshape(x, {open, op.node("Shape", {weights}, {{"start", 1}})});
  const std::string result =
      op.activate(op.node("Gemm", {rows, weights, bias_of(op, 2)}, {{"transB", 1}}), options.activation());
  return {options.keep_rank() ? reshape(result, {op.node("Shape", {x}, {{"end", -1}}), open}) : result};
}

Names translate_mat_mul(Operation& op) {
  const auto operand = [&](size_t input, bool is_transposed) {
    if (!is_transposed) return op.values(input);
    Shape permutation(std::max<int64_t>(op.rank(input), 2));
    std::iota(permutation.begin(), permutation.end(), 0);
    std::swap(permutation.end()[-1], permutation.end()[-2]);
    return op.writer.transpose(op.values(input), permutation);
  };
  const auto& options = op.options<format::MatMul>();
  return {op.node("MatMul", {operand(0, options.transpose_left()), operand(1, options.transpose_right())})};
}

template <typename Options>
Names translate_resize(Operation& op) {
  constexpr bool is_nearest = std::is_same_v<Options, format::Nearest>;
  const auto& options = op.options<Options>();
  if (options.align_corners() && options.half_pixel())
    throw UnsupportedUse{"aligned corners and half pixels"};
  const char* coordinates = options.align_corners() ? "align_corners" : "asymmetric";
  if (options.half_pixel()) coordinates = is_nearest ? "tf_half_pixel_for_nn" : "half_pixel";
  const bool is_fixed =
      !is_nearest && (op.type(0) == format::Type::INT8 || op.type(0) == format::Type::INT16);
  return {op.to_nhwc(op.node("Resize", {op.to_nchw(op.values(0)), "", "", op.stored(1)},
                             {{"axes", Shape{2, 3}},
                              {"mode", is_nearest ? "nearest" : "linear"},
                              {"nearest_mode", options.align_corners() ? "round_prefer_ceil" : "floor"},
                              {"coordinate_transformation_mode", coordinates},
                              {"position_arithmetic", is_fixed ? "tflite_fixed" : "tflite_float"}}))};
}

template <typename Options>
Translator move_blocks(const char* type) {
  return [type](Operation& op) -> Names {
    return {op.to_nhwc(
        op.node(type, {op.to_nchw(op.values(0))}, {{"blocksize", op.options<Options>().block()}}))};
  };
}

// TFLite's alpha weighs the sum of the squares, and ONNX's their mean.
Names translate_local_norm(Operation& op) {
  const auto& options = op.options<format::LocalNorm>();
  const int64_t size = 2 * int64_t{options.radius()} + 1;
  return {op.to_nhwc(op.node("LRN", {op.to_nchw(op.values(0))},
                             {{"size", size},
                              {"alpha", options.alpha() * size},
                              {"beta", options.beta()},
                              {"bias", options.bias()}}))};
}

}  // namespace

Translators neural_translators() {
  return {
      {"AVERAGE_POOL_2D", passing_codes(translate_average_pool)},
      {"BATCH_MATMUL", translate_mat_mul},
      {"CONV_2D", translate_conv},
      {"DEPTHWISE_CONV_2D", translate_depthwise},
      {"DEPTH_TO_SPACE", passing_codes(move_blocks<format::DepthToSpace>("DepthToSpace"))},
      {"FULLY_CONNECTED", translate_dense},
      {"L2_POOL_2D", translate_l2_pool},
      {"LOCAL_RESPONSE_NORMALIZATION", translate_local_norm},
      {"MAX_POOL_2D", passing_codes(translate_max_pool)},
      {"RESIZE_BILINEAR", passing_codes(translate_resize<format::Bilinear>)},
      {"RESIZE_NEAREST_NEIGHBOR", passing_codes(translate_resize<format::Nearest>)},
      {"SPACE_TO_DEPTH", passing_codes(move_blocks<format::SpaceToDepth>("SpaceToDepth"))},
      {"TRANSPOSE_CONV", translate_transpose_conv},
      {"custom Convolution2DTransposeBias", translate_transpose_conv_bias},
  };
}

}  // namespace nngen::tflite_import
