#include "scheduler/vector_kernels.h"

#include <algorithm>
#include <tuple>

#include "base/integers.h"

namespace nngen {
namespace {

using Role = Axis::Role;

bool continues(const Axis& outer, const Axis& inner) {
  const auto follows = [&](int64_t outer_stride, int64_t inner_stride) {
    return outer_stride == inner_stride * inner.size;
  };
  return outer.role == inner.role && follows(outer.channel_stride, inner.channel_stride) &&
         follows(outer.track[0], inner.track[0]) && follows(outer.track[1], inner.track[1]) &&
         std::ranges::all_of(all_streams,
                             [&](Stream s) { return follows(outer.stride[s], inner.stride[s]); });
}

bool can_be_lanes(const Axis& axis) {
  const auto unit_or_splat = [&](Stream stream) {
    return axis.stride[stream] == 0 || axis.stride[stream] == 1;
  };
  return axis.role == Role::pixel && axis.stride[output_stream] == 1 && unit_or_splat(input_stream) &&
         unit_or_splat(operand_stream) && axis.track == decltype(axis.track){};
}

// The array works on pairs of pixels, so a long flat tensor runs best as rows of a few vectors.
int64_t best_row_length(int64_t size, int lanes) {
  constexpr int64_t longest_row = 1024;
  const auto pairs = [&](int64_t row) { return ceil_div(row, lanes) * ceil_div(size / row, 2); };
  int64_t best = size;
  for (int64_t row = lanes; row < std::min(size, longest_row); ++row) {
    if (size % row == 0 && pairs(row) < pairs(best)) best = row;
  }
  return best;
}

void move_to_slot(std::vector<Axis>& loops, std::vector<Axis>::iterator loop, Axis& slot) {
  const Role role = slot.role;
  slot = *loop;
  slot.role = role;
  loops.erase(loop);
}

}  // namespace

std::vector<Axis> merged_loops(const Kernel& kernel) {
  std::vector<Axis> loops(kernel.axes.begin() + depth_axis + 1, kernel.axes.end());
  std::erase_if(loops, [](const Axis& axis) { return axis.size == 1; });
  std::ranges::stable_sort(loops, {}, [](const Axis& axis) {
    return std::tuple(axis.role, -std::abs(axis.stride[output_stream]), -std::abs(axis.stride[input_stream]));
  });
  std::vector<Axis> merged;
  for (Axis axis : loops) {
    if (!merged.empty() && continues(merged.back(), axis)) {
      axis.size *= merged.back().size;
      merged.pop_back();
    }
    merged.push_back(axis);
  }
  return merged;
}

std::optional<Axis> take_loop(std::vector<Axis>& loops, const std::function<bool(const Axis&)>& is_wanted) {
  const auto found = std::ranges::find_if(loops, is_wanted);
  if (found == loops.end()) return std::nullopt;
  const Axis axis = *found;
  loops.erase(found);
  return axis;
}

Kernel vectorised(Kernel kernel, int lanes) {
  std::vector<Axis> loops = merged_loops(kernel);
  kernel.axes.resize(depth_axis + 1);
  Axis& lane = kernel.axes[lane_axis];
  const auto contiguous_tap = [](const Axis& axis) {
    return axis.role == Role::tap && axis.stride[input_stream] == 1;
  };
  if (const auto loop = std::ranges::find_if(loops, can_be_lanes); loop != loops.end()) {
    move_to_slot(loops, loop, lane);
    kernel.lane_mode = lane.stride[input_stream] == 1;
  } else if (const auto tap = std::ranges::find_if(loops, contiguous_tap); tap != loops.end()) {
    move_to_slot(loops, tap, kernel.axes[depth_axis]);
    kernel.lane_mode = false;
  }
  const auto has_channels = [](const Axis& axis) { return axis.channel_stride != 0; };
  if (const auto loop = std::ranges::find_if(loops, has_channels); loop != loops.end()) {
    move_to_slot(loops, loop, kernel.axes[select_axis]);
  }
  if (lane.channel_stride == 0 && (loops.empty() || loops.front().role != Role::pixel)) {
    const int64_t row = best_row_length(lane.size, lanes);
    Axis rows{Role::pixel, lane.size / row};
    for (const Stream stream : all_streams) rows.stride[stream] = lane.stride[stream] * row;
    loops.insert(loops.begin(), rows);
    lane.size = row;
  }
  kernel.axes.insert(kernel.axes.end(), loops.begin(), loops.end());
  return kernel;
}

Epilogue passing_epilogue() { return {.channels = {ChannelScale{}}, .low = INT16_MIN, .high = INT16_MAX}; }

Kernel kernel_over(std::string kind, const KernelViews& views) {
  Kernel kernel{.kind = std::move(kind), .result_shape = views.output.shape};
  kernel.access[input_stream] = {views.input.buffer, views.input.offset};
  kernel.access[output_stream] = {views.output.buffer, views.output.offset};
  if (views.operand) kernel.access[operand_stream] = {views.operand->buffer, views.operand->offset};
  kernel.epilogue = passing_epilogue();
  return kernel;
}

Axis axis_of(const KernelViews& views, int axis, Role role) {
  const bool of_result = role != Role::tap && role != Role::pool;
  return {role,
          (of_result ? views.output : views.input).shape[axis],
          {views.input.strides[axis], views.operand ? views.operand->strides[axis] : 0,
           views.output.strides[axis]}};
}

void add_window(Kernel& kernel, const KernelViews& views, const Window& window, int direction, Role tap_role,
                int64_t pool) {
  const int axis = 2 + direction;
  Axis pixel = axis_of(views, axis);
  Axis pooled{Role::pool, pool, {0, pixel.stride[operand_stream], 0}};
  Axis tap{tap_role, window.kernel[direction]};
  pixel.stride[operand_stream] *= pool;
  const int64_t step = window.stride[direction];
  const int64_t stride = views.input.strides[axis];
  if (tap.size == 1 && pool == 1 && window.pad_begin[direction] == 0 && window.pad_end[direction] == 0) {
    pixel.stride[input_stream] = stride * step;  // Loads then skip what the stride skips.
  } else {
    const int track = 1 - direction;
    kernel.tracks[track] = {views.input.shape[axis], stride, -window.pad_begin[direction]};
    pixel.stride[input_stream] = 0;
    pixel.track[track] = step * pool;
    pooled.track[track] = step;
    tap.track[track] = window.dilation[direction];
  }
  kernel.axes.insert(kernel.axes.end(), {pixel, pooled, tap});
}

Kernel copy_by_axes(const View& from, const View& to) {
  const KernelViews views{from, std::nullopt, to};
  Kernel kernel = kernel_over("copy", views);
  for (int axis = 0; axis < to.shape.size(); ++axis) kernel.axes.push_back(axis_of(views, axis));
  return kernel;
}

Kernel copy_kernel(const View& from, const View& to, int lanes) {
  return vectorised(copy_by_axes(from, to), lanes);
}

Kernel sum_kernel(const IntegerSum& sum, const KernelViews& views, int lanes) {
  Kernel kernel = kernel_over(sum.axes.empty() ? "elementwise" : "sum", views);
  kernel.epilogue = sum.epilogue;
  kernel.common_weight = 1 << sum.weight_shift;
  for (int axis = 0; axis < views.output.shape.size(); ++axis) {
    const bool summed = std::ranges::count(sum.axes, axis) > 0;
    kernel.axes.push_back(axis_of(views, axis, summed ? Role::tap : Role::pixel));
    if (sum.epilogue.channels.size() > 1 && axis == sum.epilogue.channel_axis)
      kernel.axes.back().channel_stride = 1;
  }
  return vectorised(std::move(kernel), lanes);
}

std::vector<Kernel> by_runs_of_scales(Kernel kernel, int lanes) {
  constexpr int64_t shortest_mean_run = 64;
  const Axis select = kernel.axes[select_axis];
  const std::vector<ChannelScale>& scales = kernel.epilogue.channels;
  if (kernel.has_weights() || select.channel_stride == 0) return alone(std::move(kernel));
  Shape ends;
  for (int64_t index = 1; index <= select.size; ++index) {
    if (index == select.size || scales[index] != scales[index - 1]) ends.push_back(index);
  }
  if (std::ssize(ends) * shortest_mean_run > select.size) return alone(std::move(kernel));
  std::vector<Kernel> runs;
  int64_t first = 0;
  for (const int64_t end : ends) {
    Kernel run = kernel;
    run.epilogue.channels = {scales[first]};
    for (const Stream stream : all_streams) run.access[stream].offset += first * select.stride[stream];
    run.axes.push_back({Role::pixel, end - first, select.stride});
    for (const auto& [slot, role] : {std::pair{lane_axis, Role::pixel}, {depth_axis, Role::tap}}) {
      run.axes.push_back(kernel.axes[slot]);
      run.axes.back().role = role;
    }
    std::ranges::copy(Kernel().axes, run.axes.begin());
    runs.push_back(vectorised(std::move(run), lanes));
    first = end;
  }
  return runs;
}

Kernel pool_kernel(const Window& window, int32_t pad_code, const KernelViews& views, int lanes) {
  Kernel kernel = kernel_over("pool", views);
  kernel.pad_code = pad_code;
  kernel.axes.insert(kernel.axes.end(), {axis_of(views, 0), axis_of(views, 1)});
  for (const int direction : {0, 1}) add_window(kernel, views, window, direction, Role::pool);
  return vectorised(std::move(kernel), lanes);
}

Kernel select_kernel(const Reduce& reduce, int axis, int64_t chunk, const KernelViews& views, int lanes) {
  using Kind = Reduce::Kind;
  Kernel kernel = kernel_over("select", views);
  kernel.selects_smallest = reduce.kind == Kind::min || reduce.kind == Kind::arg_min;
  kernel.selects_index = reduce.kind == Kind::arg_max || reduce.kind == Kind::arg_min;
  kernel.selects_latest = reduce.last_index;
  kernel.pad_code = kernel.selects_smallest ? INT16_MAX : INT16_MIN;
  for (int other = 0; other < views.output.shape.size(); ++other) {
    if (other != axis) kernel.axes.push_back(axis_of(views, other));
  }
  if (views.output.shape[axis] == 1) {
    kernel.axes.push_back(axis_of(views, axis, Role::pool));
  } else {
    kernel.tracks[0] = {views.input.shape[axis], views.input.strides[axis], 0};
    kernel.axes.push_back(
        {Role::pixel, views.output.shape[axis], {0, 0, views.output.strides[axis]}, {chunk, 0}});
    kernel.axes.push_back({Role::pool, chunk, {}, {1, 0}});
  }
  return vectorised(std::move(kernel), lanes);
}

}  // namespace nngen
