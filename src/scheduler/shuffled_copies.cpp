#include "scheduler/shuffled_copies.h"

#include <algorithm>

#include "base/integers.h"
#include "scheduler/vector_kernels.h"

namespace nngen {
namespace {

using Role = Axis::Role;

constexpr double least_saved_cycles = 100;  // A command and its weights take about as long.

// Each step along `run` makes `ways` results, of elements that lie `way_stride` apart.
struct Shuffle {
  Axis run;
  int64_t ways = 1, way_stride = 0;
  std::vector<Axis> others;

  int64_t depth(int64_t steps) const { return (steps - 1) * run.stride[input_stream] + 1; }
  int64_t steps_in_a_vector(int lanes) const { return std::min(run.size, lanes / ways); }

  // For one pixel; the epilogue drains no faster than a vector a cycle.
  double elements_a_cycle(int lanes) const {
    const int64_t steps = steps_in_a_vector(lanes);
    const int64_t terms = ways * ceil_div(depth(steps), lanes);
    return static_cast<double>(steps * ways) / static_cast<double>(std::max<int64_t>(terms, 2));
  }
};

std::optional<Shuffle> find_shuffle(std::vector<Axis> loops, int lanes) {
  const auto written = take_loop(loops, [](const Axis& axis) { return axis.stride[output_stream] == 1; });
  if (!written) return std::nullopt;
  const int64_t step = written->stride[input_stream];
  if (written->size <= lanes / 2) {
    const auto run = take_loop(loops, [&](const Axis& axis) {
      return axis.stride[input_stream] == 1 && axis.stride[output_stream] == written->size;
    });
    if (run) return Shuffle{*run, written->size, step, std::move(loops)};
  }
  if (step > 1 && step < lanes) return Shuffle{*written, 1, 0, std::move(loops)};
  return std::nullopt;
}

// Covers `vectors` times `steps` of the run, from its step `first`.
Kernel shuffle_kernel(Kernel kernel, const Shuffle& shuffle, int64_t first, int64_t vectors, int64_t steps) {
  const int64_t ways = shuffle.ways, depth = shuffle.depth(steps);
  CodeTensor picks{{steps * ways, ways, depth}, std::vector<int16_t>(steps * ways * ways * depth)};
  for (int64_t lane = 0; lane < steps * ways; ++lane)
    picks.data[(lane * ways + lane % ways) * depth + lane / ways * shuffle.run.stride[input_stream]] = 1;
  kernel.weights = std::make_shared<const CodeTensor>(std::move(picks));
  kernel.lane_mode = false;
  kernel.axes = {{Role::select},
                 {Role::lane, steps * ways, {0, 0, 1}, {}, ways * depth},
                 {Role::depth, depth, {1, 0, 0}, {}, 1}};
  kernel.axes.insert(kernel.axes.end(), shuffle.others.begin(), shuffle.others.end());
  Axis across{Role::pixel, vectors};
  for (const Stream stream : all_streams) {
    kernel.access[stream].offset += first * shuffle.run.stride[stream];
    across.stride[stream] = steps * shuffle.run.stride[stream];
  }
  kernel.axes.insert(kernel.axes.end(), {across, {Role::tap, ways, {shuffle.way_stride, 0, 0}, {}, depth}});
  return kernel;
}

}  // namespace

std::vector<Kernel> shuffled_copies(const View& from, const View& to, int lanes, bool has_transposer) {
  const Kernel whole = copy_by_axes(from, to);
  const std::optional<Shuffle> shuffle = find_shuffle(merged_loops(whole), lanes);
  if (!shuffle) return {};

  // Otherwise a pixel moves a side of a square, a run of one repeated element, or one element in a cycle.
  double rival = 1;
  if (shuffle->ways > 1 && (shuffle->way_stride == 0 || shuffle->way_stride == 1)) {
    rival = static_cast<double>(shuffle->ways) / 2;
  } else if (has_transposer) {
    rival = std::max(
        static_cast<double>(shuffle->ways > 1 ? shuffle->ways : shuffle->run.stride[input_stream]) / 2,
        rival);
  }
  const double pairs = static_cast<double>(element_count(to.shape)) / 2;
  if (pairs / rival - pairs / shuffle->elements_a_cycle(lanes) < least_saved_cycles) return {};

  const int64_t steps = shuffle->steps_in_a_vector(lanes), size = shuffle->run.size;
  std::vector<Kernel> kernels;
  if (size % steps != 0)
    kernels.push_back(shuffle_kernel(whole, *shuffle, size / steps * steps, 1, size % steps));
  kernels.push_back(shuffle_kernel(whole, *shuffle, 0, size / steps, steps));
  return kernels;
}

}  // namespace nngen
