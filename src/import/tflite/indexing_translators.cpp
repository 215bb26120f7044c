// Operators that pick elements by their position. Bounds may come from shapes, so nodes work them out.
#include <algorithm>
#include <bit>

#include "graph/shape_rules.h"
#include "import/tflite/operation.h"

namespace nngen::tflite_import {
namespace {

constexpr int64_t endless = int64_t{1} << 40;  // Past either end of any axis.

Shape integers_per_axis(Operation& op, size_t input) {
  Shape values = op.integers(input);
  if (values.size() > 2 * max_tensor_rank) refuse("input {} has too many values", input);
  const auto is_huge = [](int64_t value) { return value < -endless || value > endless; };
  if (std::ranges::any_of(values, is_huge)) refuse("input {} is out of range", input);
  return values;
}

std::string size_along(Operation& op, const std::string& x, int64_t axis) {
  return op.node("Gather", {op.node("Shape", {x}), op.writer.integer(axis)});
}

Names translate_slice(Operation& op) {
  const std::string begin = op.stored(1), size = op.stored(2);
  const std::string end = op.node("Where", {op.node("Less", {size, op.writer.integer(0)}),
                                            op.writer.integer(endless), op.node("Add", {begin, size})});
  return {op.node("Slice", {op.values(0), begin, end})};
}

// What the masks make of a strided slice's entries, but for the ellipsis.
struct SliceEntries {
  Shape entries, axes, steps;
  Shape open_begin, open_end, first, last;  // An open bound runs from `first` or to `last`.
  Shape new_axes, dropped_axes;
};

SliceEntries slice_entries(const format::StridedSlice& options, const Shape& strides) {
  if (std::popcount(static_cast<uint32_t>(options.ellipsis_mask())) > 1) refuse("it has two ellipses");
  SliceEntries result;
  int64_t shift = 0;  // Behind the ellipsis, axes count from the end.
  for (int64_t i = 0; i < std::ssize(strides); ++i) {
    const auto in = [&](int32_t mask) { return (mask >> i & 1) != 0; };
    if (in(options.ellipsis_mask())) {
      shift = std::ssize(strides);
    } else if (in(options.new_axis_mask())) {
      result.new_axes.push_back(i - shift);
    } else {
      const bool shrinks = in(options.shrink_mask());
      const int64_t step = shrinks ? endless : strides[i];  // An endless step takes one element.
      if (shrinks) result.dropped_axes.push_back(i - shift);
      result.entries.push_back(i);
      result.axes.push_back(i - shift);
      result.steps.push_back(step);
      result.open_begin.push_back(in(options.begin_mask()));
      result.open_end.push_back(in(options.end_mask()) || shrinks);
      result.first.push_back(step > 0 ? 0 : endless);
      result.last.push_back(step > 0 ? endless : -endless);
    }
  }
  return result;
}

Names translate_strided_slice(Operation& op) {
  ModelWriter& writer = op.writer;
  const auto& options = op.options<format::StridedSlice>();
  const SliceEntries slice = slice_entries(options, integers_per_axis(op, 3));
  const auto bounds = [&](const std::string& given, const Shape& is_open, const Shape& open) {
    return op.node("Where", {writer.list(is_open), writer.list(open),
                             op.node("Gather", {given, writer.list(slice.entries)})});
  };
  const std::string begin = op.stored(1),
                    end = options.end_is_offset() ? op.node("Add", {begin, op.stored(2)}) : op.stored(2);
  std::string x = op.values(0);
  if (!slice.new_axes.empty()) x = op.node("Unsqueeze", {x, writer.list(slice.new_axes)});
  if (!slice.axes.empty()) {
    x = op.node("Slice",
                {x, bounds(begin, slice.open_begin, slice.first), bounds(end, slice.open_end, slice.last),
                 writer.list(slice.axes), writer.list(slice.steps)});
  }
  return {slice.dropped_axes.empty() ? x : op.node("Squeeze", {x, writer.list(slice.dropped_axes)})};
}

Names translate_reverse(Operation& op) {
  std::string x = op.values(0);
  for (const int64_t axis : integers_per_axis(op, 1)) x = op.writer.slice(x, axis, endless, -endless, -1);
  return {x};
}

Names split(Operation& op, int64_t count, const Names& inputs, int64_t axis) {
  if (count != static_cast<int64_t>(op.output_count())) refuse("its parts and its outputs differ in number");
  return op.writer.nodes("Split", inputs, count, {{"axis", axis}});
}

Names translate_split(Operation& op) {
  const int64_t count = op.options<format::Split>().count(), axis = op.integer(0);
  const std::string x = op.values(1),
                    part = op.node("Div", {size_along(op, x, axis), op.writer.integer(count)});
  return split(op, count, {x, op.node("Expand", {part, op.writer.list({count})})}, axis);
}

// A size of -1 takes the rest.
Names translate_split_v(Operation& op) {
  const int64_t axis = op.integer(2);
  const std::string x = op.values(0), sizes = op.stored(1), zero = op.writer.integer(0);
  const std::string rest =
      op.node("Sub", {size_along(op, x, axis), op.node("ReduceSum", {op.node("Max", {sizes, zero})})});
  return split(op, op.options<format::SplitV>().count(),
               {x, op.node("Where", {op.node("Less", {sizes, zero}), rest, sizes})}, axis);
}

Names translate_unpack(Operation& op) {
  const auto& options = op.options<format::Unpack>();
  Names parts = split(op, options.count(), {op.values(0)}, options.axis());
  for (std::string& part : parts) part = op.node("Squeeze", {part, op.writer.list({options.axis()})});
  return parts;
}

Names translate_gather(Operation& op) {
  const auto& options = op.options<format::Gather>();
  if (options.batch_dims() != 0) throw UnsupportedUse{"batch_dims"};
  return {op.node("Gather", {op.values(0), op.stored(1)}, {{"axis", options.axis()}})};
}

// The indexed axes are joined into one.
Names translate_gather_nd(Operation& op) {
  const int64_t depth = op.size(1, op.rank(1) - 1);
  if (depth < 1 || depth > max_tensor_rank) throw UnsupportedUse{"indices of unknown depth"};
  const std::string x = op.values(0);
  std::string place = op.writer.integer(0);
  for (int64_t axis = 0; axis < depth; ++axis) {
    place = op.node("Add", {op.node("Mul", {place, size_along(op, x, axis)}),
                            op.node("Gather", {op.stored(1), op.writer.integer(axis)}, {{"axis", -1}})});
  }
  const std::string shape =
      op.node("Concat", {op.writer.list({-1}), op.node("Shape", {x}, {{"start", depth}})}, {{"axis", 0}});
  return {op.node("Gather", {op.node("Reshape", {x, shape}), place})};
}

// From a pair for each axis to ONNX's order: all the beginnings, then all the ends.
std::string pads_of(Operation& op) { return op.writer.transpose(op.stored(1), {1, 0}); }

Names translate_pad(Operation& op) { return {padded_input(op, false)}; }

Names translate_mirror_pad(Operation& op) {
  const format::Mirror mode = op.options<format::MirrorPad>().mode();
  std::string x = op.values(0);
  if (mode == format::Mirror::REFLECT) return {op.node("Pad", {x, pads_of(op)}, {{"mode", "reflect"}})};
  const Shape pads = integers_per_axis(op, 1);
  for (int64_t axis = 0; axis < std::ssize(pads) / 2; ++axis) {
    const int64_t before = pads[2 * axis], after = pads[2 * axis + 1], size = op.size(0, axis);
    if (mode != format::Mirror::SYMMETRIC || std::min(before, after) < 0 ||
        (size > 0 && std::max(before, after) > size))
      refuse("its mode or its pads are out of range");
    Names parts{x};
    if (before > 0) parts.insert(parts.begin(), op.writer.slice(x, axis, before - 1, -endless, -1));
    if (after > 0) parts.push_back(op.writer.slice(x, axis, -1, -1 - after, -1));
    x = op.node("Concat", parts, {{"axis", axis}});
  }
  return {x};
}

}  // namespace

std::string padded_input(Operation& pad, bool as_nchw) {
  const std::string x = pad.values(0), value = pad.has(2) ? pad.values(2) : "";
  if (!as_nchw) return pad.node("Pad", {x, pads_of(pad), value});
  return pad.node("Pad", {pad.to_nchw(x), pads_of(pad), value, pad.writer.list({0, 2, 3, 1})});
}

Translators indexing_translators() {
  return passing_codes({
      {"GATHER", translate_gather},
      {"GATHER_ND", translate_gather_nd},
      {"MIRROR_PAD", translate_mirror_pad},
      {"PAD", translate_pad},
      {"PADV2", translate_pad},
      {"REVERSE_V2", translate_reverse},
      {"SLICE", translate_slice},
      {"SPLIT", translate_split},
      {"SPLIT_V", translate_split_v},
      {"STRIDED_SLICE", translate_strided_slice},
      {"UNPACK", translate_unpack},
  });
}

}  // namespace nngen::tflite_import
