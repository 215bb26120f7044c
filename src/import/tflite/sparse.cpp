// A sparse tensor is a tree with a level for each axis, and then one for each axis of its blocks.
#include "import/tflite/sparse.h"

#include <algorithm>

namespace nngen::tflite_import {
namespace {

void require(bool is_sound) {
  if (!is_sound) refuse("its sparse layout does not match its shape");
}

Shape positions(format::Positions type, const void* table) {
  require(table != nullptr);
  if (type == format::Positions::Ints) return elements(static_cast<const format::Ints*>(table)->values());
  if (type == format::Positions::Shorts) return elements(static_cast<const format::Shorts*>(table)->values());
  require(type == format::Positions::Bytes);
  return elements(static_cast<const format::Bytes*>(table)->values());
}

// From the places of a level's parents to those of its own entries.
Shape descend(const Shape& parents, const format::Level& level, int64_t size, int64_t stride) {
  Shape places;
  if (!level.compressed()) {
    require(level.size() == size);
    for (const int64_t parent : parents) {
      for (int64_t index = 0; index < size; ++index) places.push_back(parent + index * stride);
    }
    return places;
  }
  const Shape segments = positions(level.segments_type(), level.segments()),
              indices = positions(level.indices_type(), level.indices());
  require(segments.size() == parents.size() + 1 && segments.front() == 0 &&
          std::ranges::is_sorted(segments) && segments.back() == std::ssize(indices));
  for (size_t parent = 0; parent < parents.size(); ++parent) {
    require(segments[parent + 1] - segments[parent] <= size);
    for (int64_t i = segments[parent]; i < segments[parent + 1]; ++i) {
      require(indices[i] >= 0 && indices[i] < size);
      places.push_back(parents[parent] + indices[i] * stride);
    }
  }
  return places;
}

}  // namespace

Shape stored_places(const format::Sparsity& sparsity, const Shape& shape) {
  const Shape order = elements(sparsity.order()), block_axes = elements(sparsity.block_axes());
  Shape axes(shape.size() + block_axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  require(block_axes.size() <= shape.size() && std::ranges::is_permutation(order, axes));
  const auto level_of = [&](int64_t axis) -> const format::Level& {
    return entry(sparsity.levels(), std::ranges::find(order, axis) - order.begin(), "sparse level");
  };

  Shape sizes = shape, strides = row_major_strides(shape);
  for (const int64_t axis : block_axes) {
    const int64_t block = level_of(std::ssize(sizes)).size();
    require(axis >= 0 && axis < std::ssize(shape) && block > 0 && block <= sizes[axis] &&
            sizes[axis] % block == 0);
    sizes.push_back(block);
    strides.push_back(strides[axis]);
    sizes[axis] /= block;
    strides[axis] *= block;
  }
  Shape places{0};
  for (const int64_t axis : order) places = descend(places, level_of(axis), sizes[axis], strides[axis]);
  return places;
}

}  // namespace nngen::tflite_import
