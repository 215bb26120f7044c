// Operators that read or write at a constant list of places.
#include <algorithm>

#include "base/rows.h"
#include "graph/shape_rules.h"
#include "import/gather.h"
#include "import/onnx/call.h"
#include "import/scatter.h"

namespace nngen::onnx_import {
namespace {

int64_t place_on_axis(int64_t index, int64_t size) {
  if (index < -size || index >= size) refuse("the index {} is outside an axis of {}", index, size);
  return index < 0 ? index + size : index;
}

// The last axis of `indices` holds coordinates, for the axes of `shape` after its `batch` first ones.
struct IndexedRows {
  int depth = 0;  // The axes that number the rows.
  Shape places;
  Shape shape;  // Of those rows together.
};

IndexedRows indexed_rows(const Shape& shape, const IntegerTensor& indices, int64_t batch) {
  const int64_t width = indices.shape.empty() ? 0 : indices.shape.back();
  if (batch < 0 || batch >= std::ssize(indices.shape) || width < 1 || batch + width > std::ssize(shape) ||
      !std::equal(shape.begin(), shape.begin() + batch, indices.shape.begin()))
    refuse("its indices do not suit {}", shape_text(shape));
  IndexedRows rows{static_cast<int>(batch + width), {}, {indices.shape.begin(), indices.shape.end() - 1}};
  const int64_t in_batch = element_count({rows.shape.begin() + batch, rows.shape.end()});
  rows.shape.insert(rows.shape.end(), shape.begin() + rows.depth, shape.end());
  for (int64_t row = 0; row * width < std::ssize(indices.data); ++row) {
    int64_t place = row / in_batch;
    for (int64_t i = 0; i < width; ++i)
      place = place * shape[batch + i] + place_on_axis(indices.data[row * width + i], shape[batch + i]);
    rows.places.push_back(place);
  }
  return rows;
}

// For each index, the element of a tensor of `shape` at its own position, but for the coordinate on `axis`.
Shape indexed_elements(const Shape& shape, const IntegerTensor& indices, int axis) {
  bool suits = indices.shape.size() == shape.size();
  for (int i = 0; suits && i < std::ssize(shape); ++i) suits = i == axis || indices.shape[i] <= shape[i];
  if (!suits) refuse("its indices do not suit {}", shape_text(shape));
  const Shape strides = row_major_strides(shape), own_strides = row_major_strides(indices.shape);
  Shape places(indices.data.size());
  for (int i = 0; i < std::ssize(shape); ++i) {
    for (int64_t n = 0; n < std::ssize(places); ++n) {
      places[n] += strides[i] * (i == axis ? place_on_axis(indices.data[n], shape[i])
                                           : n / own_strides[i] % indices.shape[i]);
    }
  }
  return places;
}

// The one list of places along `axis`, if the indices only repeat it over all the rest of the tensor.
std::optional<Shape> repeated_list(Shape shape, const IntegerTensor& indices, int axis) {
  const int64_t size = shape[axis];
  if (indices.shape.size() != shape.size() || indices.data.empty()) return std::nullopt;
  shape[axis] = indices.shape[axis];
  if (shape != indices.shape) return std::nullopt;
  const AxisSplit split(shape, axis);
  Shape list;
  for (int64_t i = 0; i < split.size; ++i) list.push_back(place_on_axis(indices.data[i * split.inner], size));
  for (int64_t n = 0; n < std::ssize(indices.data); ++n) {
    if (place_on_axis(indices.data[n], size) != list[n / split.inner % split.size]) return std::nullopt;
  }
  return list;
}

Operand gather_rows(GraphBuilder& builder, const Operand& x, const IndexedRows& rows) {
  Shape merged(x.shape.begin() + rows.depth, x.shape.end());
  merged.insert(merged.begin(), element_count({x.shape.begin(), x.shape.begin() + rows.depth}));
  return builder.reshape(gather_axis(builder, builder.reshape(x, merged), 0, rows.places), rows.shape);
}

Results convert_gather_nd(Call& call) {
  const Operand& x = call.input(0);
  return {gather_rows(call.builder, x,
                      indexed_rows(x.shape, call.input(1).as_integers(), call.integer("batch_dims", 0)))};
}

Results convert_gather_elements(Call& call) {
  const Operand& x = call.input(0);
  const IntegerTensor& indices = call.input(1).as_integers();
  const int axis = x.axis(call.integer("axis", 0));
  if (const auto list = repeated_list(x.shape, indices, axis))
    return {gather_axis(call.builder, x, axis, *list)};
  return {gather_rows(call.builder, x, {x.rank(), indexed_elements(x.shape, indices, axis), indices.shape})};
}

Results scatter_updates(Call& call, const IndexedRows& rows) {
  using enum Binary::Kind;
  const auto joining = call.choice<std::optional<Binary::Kind>>(
      "reduction", {{"none", std::nullopt}, {"add", add}, {"mul", multiply}, {"max", max}, {"min", min}});
  const Operand& updates = call.input(2);
  if (updates.shape != rows.shape) refuse("its updates must have the shape {}", shape_text(rows.shape));
  return {scatter_rows(call.builder, call.input(0), rows.depth, rows.places, updates, joining)};
}

// PyTorch writes it for an assignment to a slice.
Results convert_scatter_nd(Call& call) {
  return scatter_updates(call, indexed_rows(call.input(0).shape, call.input(1).as_integers(), 0));
}

Results convert_scatter_elements(Call& call) {
  const Operand& x = call.input(0);
  const IntegerTensor& indices = call.input(1).as_integers();
  return scatter_updates(
      call, {x.rank(), indexed_elements(x.shape, indices, x.axis(call.integer("axis", 0))), indices.shape});
}

}  // namespace

Converters scatter_converters() {
  return {
      {"GatherElements", convert_gather_elements}, {"GatherND", convert_gather_nd},
      {"Scatter", convert_scatter_elements},       {"ScatterElements", convert_scatter_elements},
      {"ScatterND", convert_scatter_nd},
  };
}

}  // namespace nngen::onnx_import
