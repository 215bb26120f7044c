#include "scheduler/step.h"

#include "base/integers.h"

namespace nngen {

int64_t group_width(const Kernel& kernel, const Hardware& hardware) {
  return !kernel.lane_mode && kernel.weights ? hardware.outputs : hardware.lanes;
}

Step plan_step(const KernelGraph& graph, const Kernel& kernel, const Shape& extent,
               const Hardware& hardware) {
  Step step;
  step.group_lanes = std::min(extent[lane_axis], group_width(kernel, hardware));
  step.groups = ceil_div(extent[lane_axis], step.group_lanes);
  step.last_group_lanes = extent[lane_axis] - (step.groups - 1) * step.group_lanes;
  if (extent[select_axis] > 1) {
    step.group_axis = select_axis;
    step.groups = extent[select_axis];
  }
  step.slices = ceil_div(step.group_lanes, hardware.lanes);
  step.run_vectors = ceil_div(extent[run_axis], hardware.lanes);
  step.taps = step.run_vectors * kernel.weight_bytes;

  for (int axis = static_cast<int>(extent.size()) - 1; axis > run_axis; --axis) {
    if (extent[axis] == 1) continue;
    const Axis::Role role = kernel.axes[axis].role;
    (role == Axis::Role::tap ? step.taps : step.pixels) *= extent[axis];
    if (role == Axis::Role::tap) step.tap_axes.push_back(axis);
    if (role == Axis::Role::pixel) step.pixel_axes.push_back(axis);
    if (role == Axis::Role::pool) step.pixel_axes.insert(step.pixel_axes.begin() + step.pool_levels++, axis);
  }

  const auto is_wide = [&](Stream stream) { return graph.element_bytes(kernel, stream) == 2; };
  const bool pauses = !is_wide(input_stream) && (is_wide(output_stream) || is_wide(operand_stream));
  step.interval = step.slices * (pauses ? 4 : 2);
  step.pairs = is_wide(input_stream) ? step.pixels : ceil_div(step.pixels, array_pixels);
  step.group_rows = kernel.has_weights() ? step.taps : 0;
  step.group_entries = kernel.has_channels() ? step.slices : 0;
  return step;
}

}  // namespace nngen
