#include "scheduler/gathered_parts.h"

#include "scheduler/vector_kernels.h"

namespace nngen {

std::optional<Kernel> gathering_kernel(const std::vector<View>& parts, const View& whole, int axis,
                                       int lanes) {
  using Role = Axis::Role;
  View first = std::ranges::min(parts, {}, &View::offset);
  const int64_t channels = first.shape[axis], results = whole.shape[axis];
  const auto is_alike = [&](const View& part) {
    return part.buffer == first.buffer && part.shape == first.shape && part.strides == first.strides;
  };
  if (results > lanes || first.buffer == whole.buffer || !first.is_contiguous_along(axis) ||
      !whole.is_contiguous_along(axis) || !std::ranges::all_of(parts, is_alike))
    return std::nullopt;

  // The patch has rows of one vector, a pitch apart.
  int64_t pitch = INT64_MAX, rows = 1, width = channels;
  for (const View& part : parts) {
    if (part.offset - first.offset + channels > lanes) pitch = std::min(pitch, part.offset - first.offset);
  }
  int64_t last = 0;
  for (const View& part : parts) {
    last = std::max(last, part.offset - first.offset + channels);
    rows = std::max(rows, (part.offset - first.offset) / pitch + 1);
    width = std::max(width, (part.offset - first.offset) % pitch + channels);
  }
  const bool ends_with_a_part =
      rows == 1 || last == (rows - 1) * pitch + width;  // Or it might read beyond the tensor.
  if (width > lanes || rows >= std::ssize(parts) || !ends_with_a_part) return std::nullopt;

  CodeTensor picks{{results, rows, width}, std::vector<int16_t>(results * rows * width)};
  for (int64_t result = 0; result < results; ++result) {
    const int64_t offset = parts[result / channels].offset - first.offset;
    picks.data[(result * rows + offset / pitch) * width + offset % pitch + result % channels] = 1;
  }
  const KernelViews views{first, std::nullopt, whole};
  Kernel kernel = kernel_over("copy", views);
  kernel.lane_mode = false;
  kernel.weights = std::make_shared<const CodeTensor>(std::move(picks));
  kernel.axes[lane_axis] = {Role::lane, results, {0, 0, 1}, {}, rows * width};
  kernel.axes[depth_axis] = {Role::depth, width, {1, 0, 0}, {}, 1};
  for (int other = 0; other < std::ssize(whole.shape); ++other) {
    if (other != axis) kernel.axes.push_back(axis_of(views, other));
  }
  if (rows > 1) kernel.axes.push_back({Role::tap, rows, {pitch, 0, 0}, {}, width});
  return kernel;
}

}  // namespace nngen
