// Operators that keep every element, and give it another place.
#include <algorithm>

#include "graph/shape_rules.h"
#include "import/gather.h"
#include "import/onnx/call.h"
#include "ops/broadcast.h"

namespace nngen::onnx_import {
namespace {

Results convert_reshape(Call& call) {
  const Operand& x = call.input(0);
  Shape shape = call.list("shape", 1);
  if (!call.flag("allowzero")) {
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == 0) shape[axis] = x.shape[x.axis(axis)];
    }
  }
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    check_tensor_shape(shape);
    *open = element_count(x.shape) / element_count(shape);
  }
  return {call.builder.reshape(x, shape)};
}

Results convert_flatten(Call& call) {
  const Operand& x = call.input(0);
  const int64_t axis = call.integer("axis", 1);
  const auto split = x.shape.begin() + (axis == x.rank() ? axis : x.axis(axis));
  return {call.builder.reshape(
      x, {element_count({x.shape.begin(), split}), element_count({split, x.shape.end()})})};
}

Results convert_squeeze(Call& call) {
  const Operand& x = call.input(0);
  const std::vector<int> axes = resolve_axes(call.optional_list("axes", 1).value_or(Shape{}), x.rank());
  Shape shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes.empty() ? x.shape[axis] != 1 : std::ranges::count(axes, axis) == 0)
      shape.push_back(x.shape[axis]);
  }
  return {call.builder.reshape(x, shape)};
}

Results convert_unsqueeze(Call& call) {
  const Operand& x = call.input(0);
  const Shape indices = call.list("axes", 1);
  check_size_limits(Shape(indices.size(), 1));
  std::vector<int> axes = resolve_axes(indices, x.rank() + static_cast<int>(indices.size()));
  std::ranges::sort(axes);
  Shape shape = x.shape;
  for (const int axis : axes) shape.insert(shape.begin() + axis, 1);
  return {call.builder.reshape(x, shape)};
}

Results convert_transpose(Call& call) {
  const Operand& x = call.input(0);
  Shape reversed = all_axes(x.rank());
  std::ranges::reverse(reversed);
  return {
      call.builder.transpose(x, resolve_axes(call.attribute<Shape>("perm").value_or(reversed), x.rank()))};
}

Results convert_concat(Call& call) {
  return {call.builder.concat(call.all_inputs(), call.input(0).axis(call.required<int64_t>("axis")))};
}

Results convert_expand(Call& call) {
  Shape shape = call.input(1).as_integers().data;
  const Operand x = call.builder.with_rank(call.input(0), std::max<int>(call.input(0).rank(), shape.size()));
  shape.insert(shape.begin(), x.rank() - shape.size(), 1);
  return {call.builder.expand(x, broadcast_shape(x.shape, shape))};
}

Results convert_tile(Call& call) {
  return {tile(call.builder, call.input(0), call.input(1).as_integers().data)};
}

// N, C, H, W and the block's side.
std::array<int64_t, 5> block_dimensions(Call& call) {
  const Shape& shape = call.input(0).shape;
  const auto block = call.required<int64_t>("blocksize");
  if (shape.size() != 4) refuse("it needs an NCHW tensor, not {}", shape_text(shape));
  check_tensor_shape({block, block});
  return {shape[0], shape[1], shape[2], shape[3], block};
}

Results convert_depth_to_space(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto [n, channels, h, w, block] = block_dimensions(call);
  const int64_t c = channels / (block * block);
  const Operand blocks =
      call.choice<bool>("mode", {{"DCR", true}, {"CRD", false}})
          ? builder.transpose(builder.reshape(call.input(0), {n, block, block, c, h, w}), {0, 3, 4, 1, 5, 2})
          : builder.transpose(builder.reshape(call.input(0), {n, c, block, block, h, w}), {0, 1, 4, 2, 5, 3});
  return {builder.reshape(blocks, {n, c, h * block, w * block})};
}

Results convert_space_to_depth(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto [n, c, h, w, block] = block_dimensions(call);
  const Operand blocks = builder.reshape(call.input(0), {n, c, h / block, block, w / block, block});
  return {builder.reshape(builder.transpose(blocks, {0, 3, 5, 1, 2, 4}),
                          {n, c * block * block, h / block, w / block})};
}

}  // namespace

Converters shape_converters() {
  return {
      {"Concat", convert_concat},       {"DepthToSpace", convert_depth_to_space},
      {"Expand", convert_expand},       {"Flatten", convert_flatten},
      {"Reshape", convert_reshape},     {"SpaceToDepth", convert_space_to_depth},
      {"Squeeze", convert_squeeze},     {"Tile", convert_tile},
      {"Transpose", convert_transpose}, {"Unsqueeze", convert_unsqueeze},
  };
}

}  // namespace nngen::onnx_import
