#include "scheduler/schedule_text.h"

#include <fmt/format.h>

#include "io/stage_dump.h"
#include "scheduler/kernel_text.h"

namespace nngen {
namespace {

std::string buffer_place_text(const Buffer& buffer, const BufferPlan& plan) {
  if (plan.kernels.size() == 0) return "unused";
  const std::string place = buffer.kind == Buffer::Kind::temporary
                                ? fmt::format("{} [{}, {})", plan.on_chip ? "banks" : "temporaries",
                                              plan.address, plan.address + buffer.bytes())
                                : "DRAM";
  return fmt::format("{}, kernels {}..{}", place, plan.kernels.begin, plan.kernels.end - 1);
}

// From the outermost loop inwards.
std::string extents_text(const Kernel& kernel, const Tiling& tiling, const Extents& extents) {
  std::string text;
  for (const int axis : loop_order(kernel, tiling.groups_outermost)) {
    if (kernel.axes[axis].size > 1) text += fmt::format(" {}={}", axis_label(kernel, axis), extents[axis]);
  }
  return text;
}

std::string tiling_lines(const Kernel& kernel, const TilingChoice& choice) {
  const Tiling& tiling = choice.tiling;
  std::string text = fmt::format("  tiles: {} of{}\n  walks: {} of{}\n", tiling.tiles,
                                 extents_text(kernel, tiling, tiling.tile), tiling.walks,
                                 extents_text(kernel, tiling, tiling.walk));
  for (const Stream stream : all_streams) {
    if (!kernel.uses(stream)) continue;
    const Staging& staging = tiling.staging[stream];
    text += choice.slots[stream] == 0
                ? fmt::format("  {}: resident\n", stream_names[stream])
                : fmt::format("  {}: transfers={} slots={} slot_bytes={}\n", stream_names[stream],
                              staging.transfers, choice.slots[stream], staging.slot_bytes);
  }
  return text + fmt::format("  estimate: {:.0f} cycles; array {:.0f}, weights {:.0f}\n", choice.cycles,
                            tiling.compute_cycles, tiling.weight_cycles);
}

}  // namespace

std::string schedule_text(const Schedule& schedule, const Hardware& hardware) {
  const KernelGraph& graph = schedule.graph;
  std::string text = fmt::format("hardware: array={} banks={} bank_bytes={} weight_rows={} partial_sums={}\n",
                                 hardware.array().text(), hardware.banks, hardware.bank_bytes(),
                                 hardware.weight_rows, hardware.partial_sums);
  for (size_t index = 0; index < graph.buffers.size(); ++index) {
    text += fmt::format("buffer {} {}: {}\n", index, quoted_name(graph.buffers[index].name),
                        buffer_place_text(graph.buffers[index], schedule.buffers[index]));
  }
  for (size_t index = 0; index < graph.kernels.size(); ++index)
    text += kernel_heading(graph, index) + tiling_lines(graph.kernels[index], schedule.tilings[index]);
  return text;
}

}  // namespace nngen
