#include "scheduler/dense_kernels.h"

#include "base/integers.h"

namespace nngen {
namespace {

using Role = Axis::Role;

// From (M, C, kh, kw) to (M, kh, kw, C).
std::shared_ptr<const CodeTensor> with_channels_last(const CodeTensor& weights) {
  const int64_t channels = weights.shape[1];
  const int64_t taps = weights.shape[2] * weights.shape[3];
  CodeTensor result{{weights.shape[0], weights.shape[2], weights.shape[3], channels}, weights.data};
  for (int64_t index = 0; index < weights.data.size(); ++index) {
    const int64_t filter = index / (channels * taps);
    result.data[(filter * taps + index % taps) * channels + index / taps % channels] = weights.data[index];
  }
  return std::make_shared<const CodeTensor>(std::move(result));
}

// A cell holds lanes x lanes weights. The cells of one vector of the depth lie side by side, as in a row of
// the ring, and fill whole rows.
struct PackedStrides {
  int64_t cell, vector, batch;
};

PackedStrides packed_strides(int64_t depth, int64_t columns, const Hardware& hardware) {
  const int64_t vector = round_up(columns, hardware.outputs) * hardware.lanes;
  return {int64_t{hardware.lanes} * hardware.lanes, vector, vector * ceil_div(depth, hardware.lanes)};
}

}  // namespace

Kernel conv_kernel(const IntegerConv& conv, const KernelViews& views, int32_t pad_code, Window::Pair pool) {
  const Shape& filter = conv.weights->shape;
  const Shape weight_strides = row_major_strides(filter);
  const int64_t group_outputs = filter[0] / conv.groups;
  const bool depthwise = conv.groups > 1 && group_outputs == 1 && filter[1] == 1;

  Kernel kernel = kernel_over(depthwise ? "depthwise" : "conv", views);
  kernel.epilogue = conv.epilogue;
  kernel.weights = conv.weights;
  kernel.weight_bytes = conv.weight_bits / 8;
  kernel.weight_offsets = conv.weight_offsets;
  if (!depthwise) kernel.weight_levels = conv.weight_levels;
  kernel.pad_code = pad_code;
  kernel.lane_mode = depthwise;
  kernel.macs = element_count(views.output.shape) * pool[0] * pool[1] * weight_strides[0];

  Axis& lane = kernel.axes[lane_axis];
  lane = axis_of(views, 1, Role::lane);
  lane.weight_stride = weight_strides[0];
  lane.channel_stride = conv.epilogue.channels.size() > 1 ? 1 : 0;
  if (!depthwise) {
    lane.size = group_outputs;
    lane.stride[input_stream] = 0;
    kernel.axes[depth_axis] = {Role::depth, filter[1], {1, 0, 0}, {}, weight_strides[1]};
    kernel.axes[select_axis] = {Role::select,
                                conv.groups,
                                {filter[1], lane.stride[operand_stream] * group_outputs, group_outputs},
                                {},
                                lane.weight_stride * group_outputs,
                                lane.channel_stride * group_outputs};
  }
  kernel.axes.push_back(axis_of(views, 0));
  for (const int direction : {0, 1}) {
    add_window(kernel, views, conv.window, direction, Role::tap, pool[direction]);
    kernel.axes.back().weight_stride = weight_strides[2 + direction];
  }
  return kernel;
}

void fold_kernel_row(Kernel& conv, int lanes) {
  Axis &depth = conv.axes[depth_axis], &column_tap = conv.axes[conv_tap_axis(1)];
  const int64_t channels = depth.size, width = column_tap.size;
  if (conv.lane_mode || conv.axes[select_axis].size > 1 || column_tap.track[0] != 1 ||
      conv.tracks[0].stride != channels ||
      ceil_div(width * channels, lanes) >= width * ceil_div(channels, lanes))
    return;
  for (Axis& axis : conv.axes) axis.track[0] *= channels;
  conv.tracks[0] = {conv.tracks[0].size * channels, 1, conv.tracks[0].origin * channels};
  depth = {Role::depth, channels * width, {}, {1, 0}, 1};
  conv.axes[conv_tap_axis(0)].weight_stride = depth.size;
  column_tap = {Role::tap};
  conv.weights = with_channels_last(*conv.weights);
}

int64_t packed_matrix_bytes(const Shape& shape, const Hardware& hardware) {
  return shape[0] * packed_strides(shape[1], shape[2], hardware).batch;
}

std::vector<std::pair<View, View>> packing_copies(const View& matrix, bool wide_input, int packed_buffer,
                                                  const Hardware& hardware) {
  const int64_t lanes = hardware.lanes;
  const PackedStrides packed = packed_strides(matrix.shape[1], matrix.shape[2], hardware);
  struct Blocks {
    int64_t first, count, size;
  };
  const auto rest_and_whole = [&](int64_t size) {
    return std::array<Blocks, 2>{{{size / lanes, 1, size % lanes}, {0, size / lanes, lanes}}};
  };
  std::vector<std::pair<View, View>> copies;
  // Two columns share a doubled DSP. Stale bytes of -128 in one, times low bytes of -128, would carry into
  // the other.
  if (const int64_t columns = matrix.shape[2], rest = columns % (2 * lanes);
      hardware.double_clock && wide_input && rest > 0) {
    const Shape shape{matrix.shape[0], ceil_div(matrix.shape[1], lanes), packed.cell};
    copies.emplace_back(View{matrix.buffer, matrix.offset, shape, {0, 0, 0}},
                        View{packed_buffer,
                             ((columns - rest) / lanes + 1) * packed.cell,
                             shape,
                             {packed.batch, packed.vector, 1}});
  }
  for (const Blocks& rows : rest_and_whole(matrix.shape[1])) {
    for (const Blocks& columns : rest_and_whole(matrix.shape[2])) {
      const Shape shape{matrix.shape[0], rows.count, rows.size, columns.count, columns.size};
      if (element_count(shape) == 0) continue;
      const Shape& from = matrix.strides;
      copies.emplace_back(View{matrix.buffer,
                               matrix.offset + (rows.first * from[1] + columns.first * from[2]) * lanes,
                               shape,
                               {from[0], from[1] * lanes, from[1], from[2] * lanes, from[2]}},
                          View{packed_buffer,
                               rows.first * packed.vector + columns.first * packed.cell,
                               shape,
                               {packed.batch, packed.vector, lanes, packed.cell, 1}});
    }
  }
  return copies;
}

Kernel matmul_kernel(const IntegerMatMul& matmul, const KernelViews& views, bool wide_input,
                     int packed_buffer, const Hardware& hardware) {
  const int64_t depth = views.input.shape[2];
  const PackedStrides packed = packed_strides(depth, views.output.shape[2], hardware);
  Kernel kernel = kernel_over("matmul", views);
  kernel.epilogue = matmul.epilogue;
  kernel.weight_buffer = packed_buffer;
  kernel.lane_mode = false;
  kernel.macs = element_count(views.input.shape) * views.output.shape[2];
  // The weight strides hold for whole vectors, which is how tiles are cut.
  kernel.axes[select_axis] = axis_of(views, 0, Role::select);
  kernel.axes[select_axis].weight_stride = packed.batch;
  kernel.axes[lane_axis] = axis_of(views, 2, Role::lane);
  kernel.axes[lane_axis].stride[input_stream] = 0;
  kernel.axes[lane_axis].weight_stride = packed.cell / hardware.lanes;
  kernel.axes[depth_axis] = {Role::depth, depth, {1, 0, 0}, {}, packed.vector / hardware.lanes};
  const bool pools = views.output.shape[1] < views.input.shape[1];
  kernel.axes.push_back(axis_of(views, 1, pools ? Role::pool : Role::pixel));
  if (wide_input && !matmul.takes_offset_off) {
    // Low bytes enter less 128, which no bias can make up for with weights unknown. A second pass over
    // padding does.
    kernel.axes.push_back({Role::tap, 2, {}, {0, 1}});
    kernel.pad_code = 256;
  }
  return kernel;
}

}  // namespace nngen
