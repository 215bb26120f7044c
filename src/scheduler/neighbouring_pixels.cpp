#include "scheduler/neighbouring_pixels.h"

#include <numeric>

#include "graph/weight_forms.h"
#include "scheduler/dense_kernels.h"

namespace nngen {
namespace {

// Pixels that share taps are `pixels` apart, and their filters `taps`. A dilation keeps adjacent pixels from
// sharing any.
struct NeighbourDistance {
  int64_t pixels, taps;
};

NeighbourDistance neighbour_distance(const Kernel& conv, int direction) {
  const int64_t step = conv.axes[conv_pixel_axis(direction)].track[1 - direction];
  const int64_t dilation = conv.axes[conv_tap_axis(direction)].track[1 - direction];
  const int64_t common = std::gcd(step, dilation);
  return {dilation / common, step / common};
}

Kernel pixels_of(Kernel conv, int direction, int64_t first, int64_t count) {
  Axis& pixel = conv.axes[conv_pixel_axis(direction)];
  for (const Stream stream : all_streams) conv.access[stream].offset += first * pixel.stride[stream];
  conv.tracks[1 - direction].origin += first * pixel.track[1 - direction];
  conv.layer_share *= static_cast<double>(count) / static_cast<double>(pixel.size);
  conv.result_shape[2 + direction] = pixel.size = count;
  return conv;
}

// The filters of each pixel in turn, each time `shift` taps further on in a longer window.
void repeat_filters(Kernel& conv, const Neighbours& neighbours, int64_t shift) {
  const CodeTensor& filters = *conv.weights;
  Shape shape = filters.shape;
  const int axis = 2 + neighbours.direction;
  shape[0] *= neighbours.count;
  shape[axis] += (neighbours.count - 1) * shift;
  const Shape strides = row_major_strides(shape);
  CodeTensor repeated{shape, std::vector<int16_t>(element_count(shape))};
  const int64_t height = filters.shape[2], width = filters.shape[3];
  for (int64_t pixel = 0; pixel < neighbours.count; ++pixel) {
    const int64_t start = pixel * (filters.shape[0] * strides[0] + shift * strides[axis]);
    for (int64_t row = 0; row < std::ssize(filters.data) / width; ++row)
      std::copy_n(&filters.data[row * width], width,
                  &repeated.data[start + row / height * strides[1] + row % height * strides[2]]);
  }
  conv.axes[lane_axis].weight_stride = strides[0];
  conv.axes[depth_axis].weight_stride = strides[1];
  conv.axes[conv_tap_axis(0)].weight_stride = strides[2];
  conv.axes[conv_tap_axis(neighbours.direction)].size = shape[axis];
  conv.weights = std::make_shared<const CodeTensor>(std::move(repeated));
}

Axis in_steps_of(Axis axis, int64_t step, int64_t count) {
  for (int64_t& stride : axis.stride) stride *= step;
  for (int64_t& along : axis.track) along *= step;
  axis.size = count;
  return axis;
}

template <typename Item>
void repeat_items(std::vector<Item>& items, int count) {
  const std::vector<Item> once = items;
  while (--count > 0) items.insert(items.end(), once.begin(), once.end());
}

// The pixels make whole blocks.
Kernel in_blocks(Kernel conv, const Neighbours& neighbours) {
  if (neighbours.count == 1) return conv;
  const auto [apart, shift] = neighbour_distance(conv, neighbours.direction);
  repeat_filters(conv, neighbours, shift);
  const Axis pixel = conv.axes[conv_pixel_axis(neighbours.direction)];
  const int64_t block = neighbours.count * apart;
  conv.axes[conv_pixel_axis(neighbours.direction)] = in_steps_of(pixel, block, pixel.size / block);
  Axis& lane = conv.axes[lane_axis];
  if (conv.lane_mode) {
    const Axis stack{Axis::Role::stack,
                     neighbours.count,
                     {0, 0, apart * pixel.stride[output_stream]},
                     {},
                     lane.size * lane.weight_stride};
    if (apart > 1) conv.axes.push_back(in_steps_of(pixel, 1, apart));
    conv.axes.push_back(stack);
    return conv;
  }
  lane.size *= neighbours.count;
  lane.channel_stride = 1;
  repeat_items(conv.epilogue.channels, neighbours.count);
  repeat_items(conv.weight_offsets, neighbours.count);
  std::vector<int16_t>& levels = conv.weight_levels;
  if (!levels.empty() && levels.front() != 0) levels.insert(levels.begin(), 0);
  if (levels.size() > most_weight_levels || !conv.weight_offsets.empty()) levels.clear();
  return conv;
}

}  // namespace

bool can_make_together(const Kernel& conv, const Neighbours& neighbours) {
  const Axis &pixel = conv.axes[conv_pixel_axis(neighbours.direction)], &lane = conv.axes[lane_axis];
  if (conv.axes[conv_tap_axis(neighbours.direction)].size == 1) return false;
  const int64_t apart = neighbour_distance(conv, neighbours.direction).pixels;
  if (pixel.size < neighbours.count * apart) return false;
  if (conv.lane_mode) return pixel.stride[operand_stream] == 0;
  const auto lies_side_by_side = [&](Stream stream) {
    return !conv.uses(stream) || (lane.stride[stream] == 1 && pixel.stride[stream] == lane.size);
  };
  return apart == 1 && conv.axes[select_axis].size == 1 && std::ssize(conv.epilogue.channels) == lane.size &&
         lies_side_by_side(output_stream) && lies_side_by_side(operand_stream);
}

std::vector<Kernel> making_together(Kernel conv, const Neighbours& neighbours) {
  if (neighbours.count == 1) return alone(std::move(conv));
  const int direction = neighbours.direction;
  const int64_t apart = neighbour_distance(conv, direction).pixels;
  const int64_t size = conv.axes[conv_pixel_axis(direction)].size, rest = size % (neighbours.count * apart);
  std::vector<Kernel> kernels = alone(in_blocks(pixels_of(conv, direction, 0, size - rest), neighbours));
  if (rest > 0) {
    const int count = rest % apart == 0 ? static_cast<int>(rest / apart) : 1;
    kernels.push_back(
        in_blocks(pixels_of(std::move(conv), direction, size - rest, rest), {direction, count}));
  }
  return kernels;
}

}  // namespace nngen
