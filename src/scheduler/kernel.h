#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/small_vector.h"
#include "graph/epilogue.h"
#include "graph/host_calls.h"
#include "scheduler/view.h"

// Every operator becomes the same thing: a nest of loops over strided memory, which the compute unit can
// walk.
namespace nngen {

struct Buffer {
  enum class Kind { temporary, input, output, constant };
  std::string name;
  Kind kind = Kind::temporary;
  int element_bytes = 1;
  int64_t elements = 0;
  int port = -1;
  bool holds_weights = false;  // The weight ring loads from DRAM only.
  std::vector<int16_t> codes;  // Of a constant.
  int value = -1;              // The graph's value whose kind of codes it holds.
  Shape shape, strides;

  int64_t bytes() const { return elements * element_bytes; }
};

enum Stream { input_stream, operand_stream, output_stream };
constexpr std::array<Stream, 3> all_streams = {input_stream, operand_stream, output_stream};

struct Axis {
  enum class Role {
    pixel,   // Independent results.
    pool,    // Results of which the epilogue keeps one.
    tap,     // Terms of a sum.
    select,  // Independent results that have their own weights or scales.
    lane,    // Results side by side in a vector.
    depth,   // Terms of a sum side by side in a vector.
    square,  // Results that trade places with their lanes. It is the last axis, and as long as the lane axis.
    stack,   // Results of the same lanes in the array's slices, each with its own weights. It is the last
             // axis.
  };
  Role role = Role::pixel;
  int64_t size = 1;
  std::array<int64_t, 3> stride{};  // In elements, by Stream.
  std::array<int64_t, 2> track{};   // Steps along the kernel's two tracks.
  int64_t weight_stride = 0;
  int64_t channel_stride = 0;

  bool reduces() const { return role == Role::tap || role == Role::depth; }
  bool moves(Stream stream) const {
    return stride[stream] != 0 || (stream == input_stream && (track[0] != 0 || track[1] != 0));
  }
};

// An input dimension that several axes move along, and that a window may overhang: padding lies outside
// 0..size.
struct Track {
  int64_t size = 1;
  int64_t stride = 0;
  int64_t origin = 0;
};

struct Access {
  int buffer = -1;
  int64_t offset = 0;
};

// Every kernel has these three axes first, if only with size 1; the rest follow, outermost first.
constexpr int select_axis = 0;
constexpr int lane_axis = 1;
constexpr int depth_axis = 2;

using Extents = SmallVector<int64_t>;  // A number for each axis of a kernel.
using AxisList = SmallVector<int>;

struct Kernel {
  std::string name;
  std::string kind;
  std::vector<std::string> sources;
  Shape result_shape;
  int64_t macs = 0;
  int graph_layer = -1;
  double layer_share = 1;    // Of that layer's result, which is less than all in a band.
  int completed_value = -1;  // The graph's value that lies whole in `completed` once this kernel has run.
  View completed;

  std::vector<Axis> axes = {{Axis::Role::select}, {Axis::Role::lane}, {Axis::Role::depth}};
  std::array<Access, 3> access;  // By Stream.
  std::array<Track, 2> tracks;   // x, then y.
  int32_t pad_code = 0;

  bool lane_mode = true;  // Each lane reads its own input; otherwise all read the depth axis.
  std::shared_ptr<const CodeTensor> weights;
  int weight_buffer = -1;  // Computed weights, packed in rows.
  int common_weight = 1;   // Without either of those.
  int weight_bytes = 1;
  std::vector<int16_t> weight_offsets;  // Like the epilogue's channels. The ring holds each weight less this.
  std::vector<int16_t> weight_levels;   // If DRAM holds each weight as an index of these.
  Epilogue epilogue;
  bool selects_smallest = false, selects_latest = false, selects_index = false;
  bool stores_ahead = false;  // Its result is not read until other kernels have run.
  bool skips_pauses = false;  // See the drain rule.
  bool pairs_slices = false;  // Two drain at once.

  Extents sizes() const {
    Extents sizes;
    for (const Axis& axis : axes) sizes.push_back(axis.size);
    return sizes;
  }
  bool uses(Stream stream) const { return access[stream].buffer >= 0; }
  bool transposes() const { return axes.back().role == Axis::Role::square; }
  bool stacks() const { return axes.back().role == Axis::Role::stack; }
  bool has_weights() const { return weights || weight_buffer >= 0; }
  bool has_channels() const {
    return axes[select_axis].channel_stride != 0 || axes[lane_axis].channel_stride != 0;
  }
};

// A list in braces would copy it.
inline std::vector<Kernel> alone(Kernel kernel) {
  std::vector<Kernel> kernels;
  kernels.push_back(std::move(kernel));
  return kernels;
}

struct PlacedCall : HostCall {
  int after_kernel = 0;
};

// Kernels run in order.
struct KernelGraph {
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<View> inputs, outputs;
  int parameters_register = 0;
  std::vector<PlacedCall> calls;

  int element_bytes(const Kernel& kernel, Stream stream) const {
    return kernel.uses(stream) ? buffers[kernel.access[stream].buffer].element_bytes : 1;
  }
};

}  // namespace nngen
