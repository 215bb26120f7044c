#include "scheduler/turned_copies.h"

#include <algorithm>

#include "scheduler/vector_kernels.h"

namespace nngen {
namespace {

constexpr int64_t least_side = 2;
constexpr int64_t least_turned_elements = 128;  // Fewer take less time one by one than a command does.

// A rectangle of the plane of the two contiguous axes, in each position of the other loops.
class SquareCutter {
 public:
  SquareCutter(Kernel whole, std::vector<Axis> others, int lanes)
      : whole_(std::move(whole)), others_(std::move(others)), lanes_(lanes) {
    whole_.axes.resize(depth_axis + 1);
  }

  // `read` is contiguous in the input, and `written` in the output. Smaller squares cover what is left over.
  void cut(const Axis& read, const Axis& written, std::array<Access, 3> access) {
    if (read.size == 0 || written.size == 0) return;
    Kernel kernel = whole_;
    kernel.access = access;
    kernel.axes.insert(kernel.axes.end(), others_.begin(), others_.end());
    const int64_t side = std::min({read.size, written.size, lanes_});
    int64_t elements = read.size * written.size;
    for (const Axis& other : others_) elements *= other.size;
    if (side < least_side || elements < least_turned_elements) {
      kernel.axes.insert(kernel.axes.end(), {read, written});
      kernels.push_back(vectorised(std::move(kernel), static_cast<int>(lanes_)));
      return;
    }
    const auto [shorter, longer] =
        std::minmax(read, written, [](const Axis& a, const Axis& b) { return a.size < b.size; });
    kernel.axes[lane_axis] = {Axis::Role::lane, side, {1, 0, 1}};
    kernel.axes.insert(
        kernel.axes.end(),
        {squares(longer, side),
         squares(shorter, side),
         {Axis::Role::square, side, {written.stride[input_stream], 0, read.stride[output_stream]}}});
    const Axis covered = with_size(written, written.size / side * side);
    cut(with_size(read, read.size % side), covered, moved(access, read, read.size / side * side));
    cut(read, with_size(written, written.size % side), moved(access, written, covered.size));
    kernels.push_back(std::move(kernel));  // Last, so that nothing small waits for its slot.
  }

  std::vector<Kernel> kernels;

 private:
  static Axis with_size(Axis axis, int64_t size) {
    axis.size = size;
    return axis;
  }
  static Axis squares(Axis axis, int64_t side) {
    for (int64_t& stride : axis.stride) stride *= side;
    return with_size(axis, axis.size / side);
  }
  static std::array<Access, 3> moved(std::array<Access, 3> access, const Axis& axis, int64_t steps) {
    for (const Stream stream : all_streams) access[stream].offset += steps * axis.stride[stream];
    return access;
  }

  Kernel whole_;
  std::vector<Axis> others_;
  int64_t lanes_;
};

}  // namespace

std::vector<Kernel> turned_copies(const View& from, const View& to, int lanes) {
  const Kernel whole = copy_by_axes(from, to);
  std::vector<Axis> loops = merged_loops(whole);
  const auto take_contiguous = [&](Stream stream) {
    return take_loop(loops, [&](const Axis& axis) { return axis.stride[stream] == 1; });
  };
  const std::optional<Axis> written = take_contiguous(output_stream), read = take_contiguous(input_stream);
  if (!written || !read || written->stride[input_stream] == 0 || written->stride[input_stream] == 1 ||
      element_count(to.shape) < least_turned_elements)
    return {};
  SquareCutter cutter(whole, std::move(loops), lanes);
  cutter.cut(*read, *written, whole.access);
  return std::move(cutter.kernels);
}

}  // namespace nngen
