#include "scheduler/walk.h"

#include "base/integers.h"
#include "graph/weight_forms.h"

namespace nngen {

int64_t group_width(const Kernel& kernel, const Hardware& hardware) {
  return !kernel.lane_mode && kernel.has_weights() ? hardware.outputs : hardware.lanes;
}

int stored_weight_bits(const Kernel& kernel, const Hardware& hardware) {
  if (kernel.weight_levels.empty()) return 8 * kernel.weight_bytes;
  return std::max(bits_for_levels(kernel.weight_levels.size()), hardware.weight_bits);
}

int64_t stored_row_bytes(const Kernel& kernel, const Hardware& hardware) {
  if (kernel.stacks()) return int64_t{word_bytes} * hardware.slices();
  if (kernel.lane_mode || !kernel.has_weights()) return word_bytes;
  return hardware.weight_row_bytes() * std::min(stored_weight_bits(kernel, hardware), 8) / 8;
}

Walk plan_walk(const KernelGraph& graph, const Kernel& kernel, const Extents& extent,
               const Hardware& hardware) {
  Walk walk;
  walk.group_size = std::min(extent[lane_axis], group_width(kernel, hardware));
  walk.groups = ceil_div(extent[lane_axis], walk.group_size);
  walk.last_group_size = extent[lane_axis] - (walk.groups - 1) * walk.group_size;
  if (extent[select_axis] > 1) {
    walk.group_axis = select_axis;
    walk.groups = extent[select_axis];
  }
  walk.slices = ceil_div(walk.group_size, hardware.lanes);
  walk.depth_vectors = ceil_div(extent[depth_axis], hardware.lanes);
  walk.taps = walk.depth_vectors * kernel.weight_bytes;

  for (int axis = static_cast<int>(extent.size()) - 1; axis > depth_axis; --axis) {
    if (extent[axis] == 1) continue;
    const Axis::Role role = kernel.axes[axis].role;
    (role == Axis::Role::tap     ? walk.taps
     : role == Axis::Role::stack ? walk.stack
                                 : walk.pixels) *= extent[axis];
    if (role == Axis::Role::tap) walk.tap_axes.push_back(axis);
    if (role == Axis::Role::pixel || role == Axis::Role::square) walk.pixel_axes.push_back(axis);
    if (role == Axis::Role::pool) walk.pixel_axes.insert(walk.pixel_axes.begin() + walk.pool_levels++, axis);
  }

  const auto is_wide = [&](Stream stream) { return graph.element_bytes(kernel, stream) == 2; };
  const bool pauses = NNGEN_DRAIN_PAUSES(is_wide(input_stream), is_wide(output_stream),
                                         is_wide(operand_stream), kernel.skips_pauses);
  walk.picks = walk.stack * ceil_div(walk.slices, kernel.pairs_slices ? 2 : 1);
  walk.interval = NNGEN_DRAIN_CYCLES(hardware.pixels, walk.picks, pauses);
  walk.bundles = ceil_div(walk.pixels * (is_wide(input_stream) ? 2 : 1), hardware.pixels);
  walk.group_rows = kernel.has_weights() ? walk.taps : 0;
  walk.group_entries = kernel.has_channels() ? walk.slices : 0;
  if (kernel.transposes()) walk.tail = walk.group_size * (is_wide(output_stream) ? 2 : 1) + 2;
  return walk;
}

Walk whole_walk(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware) {
  return plan_walk(graph, kernel, kernel.sizes(), hardware);
}

int64_t untiled_cycles(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware) {
  return whole_walk(graph, kernel, hardware).cycles();
}

}  // namespace nngen
