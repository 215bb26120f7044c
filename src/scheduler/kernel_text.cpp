#include "scheduler/kernel_text.h"

#include <fmt/format.h>

#include "base/shapes.h"
#include "graph/graph_text.h"
#include "graph/kind_names.h"
#include "io/stage_dump.h"

namespace nngen {
namespace {

constexpr std::array track_names = {"x", "y"};

std::string buffer_line(const Buffer& buffer, size_t index) {
  constexpr std::array kinds = {"temporary", "input", "output", "constant"};
  std::string line = fmt::format("buffer {} {}: {} int{}, {} bytes", index, quoted_name(buffer.name),
                                 name_in(kinds, buffer.kind), 8 * buffer.element_bytes, buffer.bytes());
  if (buffer.holds_weights) line += ", packed as weights";
  if (!buffer.strides.empty())
    line += fmt::format(", {} strides={}", shape_text(buffer.shape), fmt::join(buffer.strides, ","));
  return line + "\n";
}

std::string axis_line(const Kernel& kernel, size_t index) {
  const Axis& axis = kernel.axes[index];
  std::string line = fmt::format("  for {} < {}:", axis_label(kernel, index), axis.size);
  const auto add = [&](const char* name, int64_t stride) {
    if (stride != 0) line += fmt::format(" {}{:+}", name, stride);
  };
  for (const Stream stream : all_streams) add(stream_names[stream], axis.stride[stream]);
  for (const int track : {0, 1}) add(track_names[track], axis.track[track]);
  add("weights", axis.weight_stride);
  add("channels", axis.channel_stride);
  return line + "\n";
}

std::string kernel_lines(const Kernel& kernel) {
  std::string text = kernel.lane_mode ? "  lane mode" : "  dense";
  if (kernel.pairs_slices) text += ", in pairs";
  if (!kernel.weight_offsets.empty()) text += ", with offsets";
  if (kernel.graph_layer >= 0) text += fmt::format(", for layer {}", kernel.graph_layer);
  text += fmt::format("{}\n", sources_text(kernel.sources));
  for (const Stream stream : all_streams) {
    const Access& access = kernel.access[stream];
    if (kernel.uses(stream))
      text += fmt::format("  {}: buffer {} at {}\n", stream_names[stream], access.buffer, access.offset);
  }
  if (kernel.weight_buffer >= 0) text += fmt::format("  weights: buffer {}\n", kernel.weight_buffer);
  for (const int index : {0, 1}) {
    const Track& track = kernel.tracks[index];
    const auto moves_along = [&](const Axis& axis) { return axis.track[index] != 0; };
    if (std::ranges::none_of(kernel.axes, moves_along)) continue;
    text += fmt::format("  track {} < {}: input{:+}, starts at {}, pad_code={}\n", track_names[index],
                        track.size, track.stride, track.origin, kernel.pad_code);
  }
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    if (kernel.axes[axis].size > 1) text += axis_line(kernel, axis);
  }
  return text;
}

}  // namespace

std::string axis_label(const Kernel& kernel, size_t axis) {
  constexpr std::array roles = {"pixel", "pool", "tap", "select", "lane", "depth", "square", "stack"};
  const std::string role = name_in(roles, kernel.axes[axis].role);
  return axis <= depth_axis ? role : role + std::to_string(axis);
}

std::string kernel_heading(const KernelGraph& graph, size_t index) {
  const Kernel& kernel = graph.kernels[index];
  return fmt::format("kernel {} {}: {} {}\n", index, quoted_name(kernel.name), kernel.kind,
                     shape_text(kernel.result_shape));
}

std::string kernel_graph_text(const KernelGraph& graph) {
  std::string text;
  for (size_t index = 0; index < graph.buffers.size(); ++index)
    text += buffer_line(graph.buffers[index], index);
  for (size_t index = 0; index < graph.kernels.size(); ++index)
    text += kernel_heading(graph, index) + kernel_lines(graph.kernels[index]);
  return text;
}

}  // namespace nngen
