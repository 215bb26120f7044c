// Operators that pick elements by their position.
#include <algorithm>
#include <limits>

#include "base/integers.h"
#include "graph/shape_rules.h"
#include "import/gather.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

// Narrows one axis of `slice` to start:end:step.
void narrow_axis(Slice& slice, int axis, int64_t start, int64_t end, int64_t step) {
  if (step == 0) refuse("a step is 0");
  const int64_t size = slice.shape[axis];
  if (size == 0) return;
  const auto position = [&](int64_t index, int64_t low, int64_t high) {
    return std::clamp(index < 0 ? index + size : index, low, high);
  };
  const bool forward = step > 0;
  step = std::clamp(step, -size, size);
  start = position(start, 0, forward ? size : size - 1);
  const int64_t distance = forward ? position(end, 0, size) - start : start - position(end, -1, size - 1);
  slice.start[axis] = start;
  slice.shape[axis] = ceil_div(std::max<int64_t>(distance, 0), std::abs(step));
  slice.step[axis] = slice.shape[axis] > 1 ? step : 1;
}

// An empty result is known without the input.
Operand take_slice(GraphBuilder& builder, const Operand& x, const Slice& slice) {
  if (element_count(slice.shape) > 0 || x.integers) return builder.apply(slice, {x});
  return Operand::constant(FloatTensor{slice.shape}, x.type);
}

Slice whole_slice(const Operand& x) { return {Shape(x.rank(), 0), Shape(x.rank(), 1), x.shape}; }

Results convert_slice(Call& call) {
  const Operand& x = call.input(0);
  const Shape starts = call.list("starts", 1), ends = call.list("ends", 2);
  const auto axes = resolve_axes(call.optional_list("axes", 3).value_or(all_axes(starts.size())), x.rank());
  const Shape steps = call.optional_list("steps", 4).value_or(Shape(starts.size(), 1));
  if (starts.size() != axes.size() || ends.size() != axes.size() || steps.size() != axes.size()) {
    refuse("its starts, ends, axes and steps differ in number");
  }
  Slice slice = whole_slice(x);
  for (size_t i = 0; i < axes.size(); ++i) narrow_axis(slice, axes[i], starts[i], ends[i], steps[i]);
  return {take_slice(call.builder, x, slice)};
}

Results convert_split(Call& call) {
  const Operand& x = call.input(0);
  const int axis = x.axis(call.integer("axis", 0));
  const int64_t count = call.output_count(), size = x.shape[axis];
  const Shape sizes = call.optional_list("split", 1).value_or(Shape{});
  if (call.integer("num_outputs", count) != count || (!sizes.empty() && std::ssize(sizes) != count)) {
    refuse("its parts and its outputs differ in number");
  }
  Results parts;
  Slice slice = whole_slice(x);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t rest = size - slice.start[axis];
    slice.shape[axis] = sizes.empty() ? std::min(ceil_div(size, count), rest) : sizes[i];
    if (slice.shape[axis] < 0 || slice.shape[axis] > rest) break;
    parts.push_back(take_slice(call.builder, x, slice));
    slice.start[axis] += slice.shape[axis];
  }
  if (std::ssize(parts) != count || slice.start[axis] != size) refuse("its parts do not add up to {}", size);
  return parts;
}

Results convert_gather(Call& call) {
  const Operand& x = call.input(0);
  const int axis = x.axis(call.integer("axis", 0));
  IntegerTensor indices = call.input(1).as_integers();
  for (int64_t& index : indices.data) index += index < 0 ? x.shape[axis] : 0;
  Shape shape = x.shape;
  shape.insert(shape.erase(shape.begin() + axis), indices.shape.begin(), indices.shape.end());
  return {call.builder.reshape(gather_axis(call.builder, x, axis, indices.data), shape)};
}

// Exporters write minus infinity, or the lowest number of the type.
bool pads_images_with_lowest(const Operand& x, const Padding& padding) {
  if (padding.mode != Padding::Mode::constant || !padding.value.reals || x.rank() < 3) return false;
  const auto widens_image = [](const Shape& pads) {
    return pads[0] == 0 && pads[1] == 0 && std::ranges::min(pads) >= 0 &&
           std::ranges::max(pads) <= max_tensor_elements;
  };
  const float lowest = x.type == ElementType::float16 ? -65504 : std::numeric_limits<float>::lowest();
  return padding.value.reals->data[0] <= lowest && widens_image(padding.begin) && widens_image(padding.end);
}

Results convert_pad(Call& call) {
  using enum Padding::Mode;
  const Operand& x = call.input(0);
  const Shape pads = call.list("pads", 1);
  const auto axes = resolve_axes(call.optional_list("axes", 3).value_or(all_axes(x.rank())), x.rank());
  if (pads.size() != 2 * axes.size())
    refuse("{} axes need {} pads, not {}", axes.size(), 2 * axes.size(), pads.size());
  Padding padding{Shape(x.rank(), 0), Shape(x.rank(), 0)};
  padding.mode = call.choice<Padding::Mode>(
      "mode", {{"constant", constant}, {"edge", edge}, {"reflect", reflect}, {"wrap", wrap}});
  if (const Operand* value = call.optional_input(2); value && element_count(value->shape) > 0) {
    padding.value = *value;
  } else {
    padding.value = x.integers ? Operand::constant(IntegerTensor{{}, {0}}, x.type)
                               : Operand::scalar(call.real("value", 0));
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    padding.begin[axes[i]] = pads[i];
    padding.end[axes[i]] = pads[axes.size() + i];
  }
  if (!call.feeds_only("MaxPool") || !pads_images_with_lowest(x, padding))
    return {pad(call.builder, x, padding)};
  Operand deferred = x;
  deferred.pool_pad_begin = padding.begin;
  deferred.pool_pad_end = padding.end;
  return {deferred};
}

}  // namespace

Converters indexing_converters() {
  return {
      {"Gather", convert_gather},
      {"Pad", convert_pad},
      {"Slice", convert_slice},
      {"Split", convert_split},
  };
}

}  // namespace nngen::onnx_import
