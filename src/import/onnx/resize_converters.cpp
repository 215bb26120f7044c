#include <algorithm>
#include <cmath>
#include <functional>

#include "graph/shape_rules.h"
#include "import/onnx/call.h"
#include "import/resize.h"

namespace nngen::onnx_import {
namespace {

enum class Coordinates { half_pixel, symmetric, pytorch, align_corners, asymmetric, tf_nearest, crop };
// TFLite multiplies by input / output where ONNX divides by its inverse. On signed codes that ratio has 10
// fraction bits.
enum class PositionArithmetic { onnx, tflite_float, tflite_fixed };
enum class Aspect { stretch, not_larger, not_smaller };

constexpr double onnx_runtime_tie_tolerance = 1e-6;

// Scales and positions are floats, as in the runtimes: a position on a tie must round as theirs does.
struct AxisResize {
  int axis = 0;
  int64_t input = 1, output = 1;
  float scale = 1;
  float crop_start = 0, crop_end = 1;
  PositionArithmetic arithmetic = PositionArithmetic::onnx;

  bool keeps_size() const { return output == input; }

  void set_scale(float factor, bool round = false) {
    const float size = round ? std::round(factor * input) : std::floor(factor * input);
    if (!(size >= 1 && size <= max_tensor_elements))
      refuse("cannot scale an axis of {} by {}", input, factor);
    scale = factor;
    output = static_cast<int64_t>(size);
  }

  double tflite_position(Coordinates mode, int64_t x) const {
    const int64_t corner = mode == Coordinates::align_corners && output > 1 ? 1 : 0;
    const int64_t from = input - corner, to = output - corner;
    const bool is_centred = mode == Coordinates::half_pixel;
    if (arithmetic == PositionArithmetic::tflite_fixed) {
      constexpr int64_t one = 1 << 10;
      const int64_t ratio = (one * from + to / 2) / to, start = is_centred ? ratio / 2 - one / 2 : 0;
      return static_cast<double>(x * ratio + start) / one;
    }
    const float ratio = static_cast<float>(from) / to;
    const float scaled = (x + (is_centred || mode == Coordinates::tf_nearest ? 0.5F : 0.0F)) * ratio;
    return is_centred ? scaled - 0.5F : scaled;
  }

  float position(Coordinates mode, float x) const {
    const float centred = (x + 0.5F) / scale - 0.5F, last = input - 1;
    switch (mode) {
      case Coordinates::half_pixel:
        return centred;
      case Coordinates::symmetric:
        return static_cast<float>(0.5F * input * (1 - output / (scale * input)) + (x + 0.5) / scale - 0.5);
      case Coordinates::pytorch:
        return output > 1 ? centred : 0;
      case Coordinates::align_corners:  // By the whole output size, as ONNX Runtime does.
        return output > 1 ? x * last / (output - 1) : 0;
      case Coordinates::asymmetric:
        return x / scale;
      case Coordinates::tf_nearest:
        return (x + 0.5F) / scale;
      case Coordinates::crop:
        break;
    }
    if (output == 1) return 0.5F * (crop_start + crop_end) * last;
    return crop_start * last + x * (crop_end - crop_start) * last / (output - 1);
  }

  // Empty if every output lies on its own input.
  std::vector<double> positions(Coordinates mode, ImportBudget& budget) const {
    if (scale == 1 && mode != Coordinates::crop) return {};
    budget.spend_on_indices(output);
    std::vector<double> all;
    bool moves = output != input;
    for (int64_t x = 0; x < output; ++x) {
      all.push_back(arithmetic == PositionArithmetic::onnx ? position(mode, x) : tflite_position(mode, x));
      moves |= all.back() != x;
    }
    return moves ? all : std::vector<double>{};
  }
};

using AxisResizes = std::vector<AxisResize>;

bool keeps_every_size(const AxisResizes& axes) { return std::ranges::all_of(axes, &AxisResize::keeps_size); }

AxisResizes unchanged_axes(const Operand& x, const Shape& indices) {
  check_tensor_shape(x.shape);
  AxisResizes axes;
  for (const int axis : resolve_axes(indices, x.rank())) axes.push_back({axis, x.shape[axis], x.shape[axis]});
  return axes;
}

void set_scales(AxisResizes& axes, const std::vector<float>& scales) {
  if (scales.size() != axes.size()) refuse("{} axes cannot take {} scales", axes.size(), scales.size());
  for (size_t i = 0; i < axes.size(); ++i) axes[i].set_scale(scales[i]);
}

void set_sizes(AxisResizes& axes, const Shape& sizes, Aspect aspect) {
  if (sizes.size() != axes.size()) refuse("{} axes cannot take {} sizes", axes.size(), sizes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    axes[i].output = sizes[i];
    axes[i].scale = static_cast<float>(sizes[i]) / axes[i].input;
  }
  if (aspect == Aspect::stretch || axes.empty()) return;
  const auto [least, most] = std::ranges::minmax(axes, {}, &AxisResize::scale);
  for (AxisResize& axis : axes) axis.set_scale(aspect == Aspect::not_larger ? least.scale : most.scale, true);
}

void set_crop(AxisResizes& axes, const std::vector<float>& roi) {
  if (roi.size() != 2 * axes.size() ||
      !std::ranges::all_of(roi, [](float value) { return std::abs(value) < 1e6F; })) {
    refuse("its roi needs a start and an end for each of {} axes", axes.size());
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    axes[i].crop_start = roi[i];
    axes[i].crop_end = roi[axes.size() + i];
  }
}

Operand resize_axes(Call& call, const AxisResizes& axes, Coordinates mode, const Resampling& how,
                    bool antialias) {
  const Operand& x = call.input(0);
  Shape shape = x.shape;
  for (const AxisResize& axis : axes) shape[axis.axis] = axis.output;
  check_tensor_shape(shape);
  std::vector<ResampledAxis> resampled(x.rank());
  for (const AxisResize& axis : axes) {
    resampled[axis.axis] = {axis.positions(mode, call.builder.budget),
                            antialias ? std::max(1.0 / axis.scale, 1.0) : 1.0};
  }
  return resample(call.builder, x, resampled, how);
}

// Puts `value` wherever a crop reaches outside the input.
Operand fill_outside_crop(GraphBuilder& builder, Operand x, const AxisResizes& axes, float value) {
  for (const AxisResize& axis : axes) {
    std::vector<float> kept, filled;
    for (const double position : axis.positions(Coordinates::crop, builder.budget)) {
      const bool inside = position >= 0 && position <= axis.input - 1;
      kept.push_back(inside);
      filled.push_back(inside ? 0 : value);
    }
    if (std::ranges::count(kept, 0.0F) == 0) continue;
    x = builder.add(builder.multiply(x, along_axis(kept, axis.axis, x.rank())),
                    along_axis(filled, axis.axis, x.rank()));
  }
  return x;
}

// Upsample, and Resize of opset 10.
Results convert_upsample(Call& call) {
  using enum Resampling::Filter;
  Resampling how{call.choice<Resampling::Filter>(
      "mode", {{"nearest", nearest}, {"linear", linear}, {"bilinear", linear}})};
  AxisResizes axes = unchanged_axes(call.input(0), all_axes(call.input(0).rank()));
  const Operand* scales = call.optional_input(1);
  set_scales(axes, scales ? scales->as_reals()->data : call.required<std::vector<float>>("scales"));
  if (keeps_every_size(axes)) return {call.input(0)};

  // These opsets leave the rounding open. ONNX Runtime rounds up along an axis that shrinks.
  std::vector<ResampledAxis> resampled;
  Shape shape;
  for (const AxisResize& axis : axes) shape.push_back(axis.output);
  check_tensor_shape(shape);
  for (const AxisResize& axis : axes) {
    resampled.push_back({axis.positions(Coordinates::asymmetric, call.builder.budget)});
    if (how.filter != nearest || axis.scale >= 1) continue;
    for (double& position : resampled.back().positions) position = std::ceil(position);
  }
  return {resample(call.builder, call.input(0), resampled, how)};
}

Resampling read_resampling(Call& call) {
  using enum Resampling::Filter;
  using enum Resampling::Rounding;
  return {
      call.choice<Resampling::Filter>("mode", {{"nearest", nearest}, {"linear", linear}, {"cubic", cubic}}),
      call.choice<Resampling::Rounding>("nearest_mode", {{"round_prefer_floor", half_down},
                                                         {"round_prefer_ceil", half_up},
                                                         {"floor", floor},
                                                         {"ceil", ceil}}),
      call.real("cubic_coeff_a", -0.75F), call.flag("exclude_outside")};
}

Coordinates read_coordinates(Call& call) {
  using enum Coordinates;
  return call.choice<Coordinates>("coordinate_transformation_mode", {{"half_pixel", half_pixel},
                                                                     {"half_pixel_symmetric", symmetric},
                                                                     {"pytorch_half_pixel", pytorch},
                                                                     {"align_corners", align_corners},
                                                                     {"asymmetric", asymmetric},
                                                                     {"tf_half_pixel_for_nn", tf_nearest},
                                                                     {"tf_crop_and_resize", crop}});
}

// The TFLite reader adds this attribute.
PositionArithmetic read_arithmetic(Call& call) {
  using enum PositionArithmetic;
  return call.choice<PositionArithmetic>(
      "position_arithmetic",
      {{"onnx", onnx}, {"tflite_float", tflite_float}, {"tflite_fixed", tflite_fixed}});
}

AxisResizes read_resized_axes(Call& call) {
  using enum Aspect;
  const Operand& x = call.input(0);
  AxisResizes axes = unchanged_axes(x, call.attribute<Shape>("axes").value_or(all_axes(x.rank())));
  const auto aspect =
      call.choice<Aspect>("keep_aspect_ratio_policy",
                          {{"stretch", stretch}, {"not_larger", not_larger}, {"not_smaller", not_smaller}});
  const auto is_given = [&](size_t index) {
    return call.optional_input(index) && element_count(call.input(index).shape) > 0;
  };
  if (is_given(2) == is_given(3)) refuse("it needs either scales or sizes");
  if (is_given(2)) {
    set_scales(axes, call.input(2).as_reals()->data);
  } else {
    set_sizes(axes, call.input(3).as_integers().data, aspect);
  }
  return axes;
}

Results convert_resize(Call& call) {
  if (call.opset < 11) return convert_upsample(call);
  AxisResizes axes = read_resized_axes(call);
  const Coordinates mode = read_coordinates(call);
  // These two have effect only in a crop.
  const Operand* roi = call.optional_input(1);
  const float outside = call.real("extrapolation_value", 0);
  const bool crops = mode == Coordinates::crop;
  if (crops && roi) set_crop(axes, roi->as_reals()->data);
  Resampling how = read_resampling(call);
  const PositionArithmetic arithmetic = read_arithmetic(call);
  for (AxisResize& axis : axes) axis.arithmetic = arithmetic;
  if (arithmetic == PositionArithmetic::onnx) how.tie_tolerance = onnx_runtime_tie_tolerance;
  const bool antialias = call.flag("antialias");
  // ONNX Runtime and PyTorch copy what keeps its size, even if the scale is a little over 1.
  if (!crops && keeps_every_size(axes)) return {call.input(0)};
  if (!crops && antialias && how.filter != Resampling::Filter::nearest)  // They then do so axis by axis.
    std::erase_if(axes, std::mem_fn(&AxisResize::keeps_size));
  const Operand result = resize_axes(call, axes, mode, how, antialias);
  return {crops ? fill_outside_crop(call.builder, result, axes, outside) : result};
}

}  // namespace

Converters resize_converters() {
  return {
      {"Resize", convert_resize},
      {"Upsample", convert_upsample},
  };
}

}  // namespace nngen::onnx_import
