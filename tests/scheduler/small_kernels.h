#pragma once

#include "scheduler/schedule.h"

// Hardware and kernels of round numbers, for figures that can be worked out by hand.
namespace nngen::testing {

// A beat of 16 bytes a cycle, weight rows of 128 bytes, and banks of 1024.
inline Hardware round_hardware(int banks = 4) {
  return {.axi_width = 128, .lanes = 8, .outputs = 16, .banks = banks, .bank_words = 64, .weight_rows = 64};
}

constexpr DramTiming round_dram{
    .bytes_per_cycle = 16, .line_bytes = 64, .read_latency = 40, .write_latency = 20, .bursts_in_flight = 8};

// A 1x1 convolution. Its axes: select, lane, depth, pixel.
inline KernelGraph pointwise_kernel(int64_t pixels, int64_t inputs, int64_t outputs) {
  Kernel kernel{.lane_mode = false, .weights = std::make_shared<const CodeTensor>()};
  kernel.access[input_stream].buffer = 0;
  kernel.access[output_stream].buffer = 1;
  kernel.axes[lane_axis] = {Axis::Role::lane, outputs, {0, 0, 1}, {}, inputs, 1};
  kernel.axes[depth_axis] = {Axis::Role::depth, inputs, {1, 0, 0}, {}, 1};
  kernel.axes.push_back({Axis::Role::pixel, pixels, {inputs, 0, outputs}});
  return {{{.kind = Buffer::Kind::input, .elements = pixels * inputs, .port = 0},
           {.kind = Buffer::Kind::output, .elements = pixels * outputs, .port = 0}},
          {kernel}};
}

// A padded 3x3 convolution of a square. Its axes: select, lane, depth, row, row tap, column, column tap.
inline KernelGraph window_kernel(int64_t side, int64_t inputs, int64_t outputs) {
  KernelGraph graph = pointwise_kernel(side * side, inputs, outputs);
  Kernel& kernel = graph.kernels[0];
  kernel.axes.pop_back();
  kernel.axes.insert(kernel.axes.end(), {{Axis::Role::pixel, side, {0, 0, side * outputs}, {0, 1}},
                                         {Axis::Role::tap, 3, {}, {0, 1}},
                                         {Axis::Role::pixel, side, {0, 0, outputs}, {1, 0}},
                                         {Axis::Role::tap, 3, {}, {1, 0}}});
  kernel.tracks = {Track{side, inputs, -1}, Track{side, side * inputs, -1}};
  return graph;
}

inline Box whole_box(const Kernel& kernel) { return {Extents(kernel.axes.size(), 0), kernel.sizes()}; }

inline std::vector<Tiling> round_tilings(const KernelGraph& graph,
                                         const Hardware& hardware = round_hardware()) {
  const std::vector<Tiling> whole = list_tilings(graph, graph.kernels[0], hardware, round_dram);
  return whole.empty() ? list_tilings(graph, graph.kernels[0], hardware, round_dram, Sums::split) : whole;
}

inline Tiling tiling_with(const std::vector<Tiling>& tilings, const Extents& tile,
                          bool groups_outermost = false) {
  const auto found = std::ranges::find_if(tilings, [&](const Tiling& tiling) {
    return tiling.tile == tile && tiling.groups_outermost == groups_outermost;
  });
  return tilings.at(found - tilings.begin());
}

}  // namespace nngen::testing
