#include "lower/describe.h"

#include <fmt/format.h>

#include <cmath>

namespace nngen {
namespace {

// Pixels, then channels, then the reduction if it is split.
std::string tile_text(const Kernel& kernel, const Tiling& tiling) {
  Shape extents;
  int64_t terms = 1;
  int64_t all_terms = 1;
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    const Axis& loop = kernel.axes[axis];
    if (loop.role == Axis::Role::pixel && loop.size > 1) extents.push_back(tiling.tile[axis]);
    terms *= loop.reduces() ? tiling.tile[axis] : 1;
    all_terms *= loop.reduces() ? loop.size : 1;
  }
  extents.push_back(tiling.tile[select_axis] * tiling.tile[lane_axis]);
  const std::string text = fmt::format("{}", fmt::join(extents, "x"));
  return terms == all_terms ? text : fmt::format("{}, {} of {} terms", text, terms, all_terms);
}

}  // namespace

std::vector<LayerPlan> describe_layers(const Schedule& schedule, const std::vector<Task>& tasks,
                                       const std::vector<TaskTime>& times) {
  std::vector<LayerPlan> layers;
  for (size_t index = 0; index < schedule.tilings.size(); ++index) {
    const Kernel& kernel = schedule.graph.kernels[index];
    const Tiling& tiling = schedule.tilings[index].tiling;
    layers.push_back({kernel.name, kernel.kind, kernel.sources, kernel.result_shape,
                      tile_text(kernel, tiling), tiling.tiles, kernel.macs});
  }
  Shape ends(layers.size());
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    LayerPlan& layer = layers[task.kernel];
    const bool computes = task.queue == compute_queue;
    int64_t& end = computes ? ends[task.kernel] : ends.back();
    end = std::max<int64_t>(end, std::llround(times[index].end));
    layer.dram_cycles += std::llround(times[index].bus);
    if (computes) {
      layer.compute_cycles += std::llround(times[index].work);
      continue;
    }
    const int64_t bytes = std::get<Transfer>(task.work).runs.bytes();
    (task.queue == store_queue  ? layer.write_bytes
     : task.queue == load_queue ? layer.read_bytes
                                : layer.weight_bytes) += bytes;
  }
  for (size_t index = 0; index < layers.size(); ++index) {
    layers[index].estimated_cycles = ends[index] - (index > 0 ? ends[index - 1] : 0);
  }
  return layers;
}

std::vector<TensorPlan> describe_tensors(const Schedule& schedule, const ParameterImage& image) {
  constexpr std::array<const char*, 4> places = {"temporaries", "input", "output", "parameters"};
  std::vector<TensorPlan> tensors;
  for (size_t index = 0; index < schedule.buffers.size(); ++index) {
    const Buffer& buffer = schedule.graph.buffers[index];
    const BufferPlan& placed = schedule.buffers[index];
    if (placed.kernels.size() == 0) continue;
    tensors.push_back({buffer.name, placed.on_chip ? "chip" : places[static_cast<int>(buffer.kind)],
                       image.buffer_offsets[index], buffer.bytes(), static_cast<int>(placed.kernels.begin),
                       static_cast<int>(placed.kernels.end) - 1});
  }
  return tensors;
}

}  // namespace nngen
