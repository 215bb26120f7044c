#include "scheduler/filled_slices.h"

#include "scheduler/dense_kernels.h"
#include "scheduler/neighbouring_pixels.h"
#include "scheduler/paired_slices.h"
#include "scheduler/walk.h"

namespace nngen {
namespace {

class SliceFiller {
 public:
  SliceFiller(const KernelGraph& graph, const Hardware& hardware, const Optimisations& optimisations)
      : graph_(graph),
        hardware_(hardware),
        optimisations_(optimisations),
        pairs_(hardware.wide_epilogue && optimisations.wide_epilogue) {}

  std::vector<Kernel> convolution(Kernel kernel) const {
    Neighbours best;
    if (const std::vector<Neighbours> choices = neighbour_choices(kernel); !choices.empty()) {
      // Only the shapes count, so the weights and scales are left behind.
      Kernel outline = kernel;
      outline.epilogue.channels.clear();
      const Shape& filter = kernel.weights->shape;
      outline.weights = std::make_shared<CodeTensor>(CodeTensor{{0, filter[1], filter[2], filter[3]}});
      int64_t least = cost(arranged(outline, best));
      for (const Neighbours& choice : choices) {
        const int64_t cycles = cost(arranged(outline, choice));
        if (cycles < least) std::tie(least, best) = std::pair(cycles, choice);
      }
    }
    return arranged(std::move(kernel), best);
  }

  std::vector<Kernel> other(Kernel kernel) const {
    if (!pairs_) return alone(std::move(kernel));
    kernel.pairs_slices = drains_in_pairs(graph_, kernel);
    const std::optional<Kernel> paired = passing_two_vectors(graph_, kernel);
    if (paired && cost({*paired}) < cost({kernel})) kernel = *paired;
    return alone(std::move(kernel));
  }

 private:
  std::vector<Neighbours> neighbour_choices(const Kernel& kernel) const {
    const bool allowed =
        kernel.lane_mode ? hardware_.stacks && optimisations_.stacks : optimisations_.widen_convs;
    const int64_t most =
        kernel.lane_mode ? hardware_.slices() : hardware_.outputs / kernel.axes[lane_axis].size;
    std::vector<Neighbours> choices;
    for (const int direction : {0, 1}) {
      for (int count = 2; allowed && count <= std::min<int64_t>(most, max_slices); ++count) {
        if (can_make_together(kernel, {direction, count})) choices.push_back({direction, count});
      }
    }
    return choices;
  }

  std::vector<Kernel> arranged(Kernel kernel, const Neighbours& neighbours) const {
    std::vector<Kernel> pieces = making_together(std::move(kernel), neighbours);
    for (Kernel& piece : pieces) {
      if (optimisations_.fold_kernel_rows) fold_kernel_row(piece, hardware_.lanes);
      piece.pairs_slices = pairs_ && drains_in_pairs(graph_, piece);
    }
    return pieces;
  }

  int64_t cost(const std::vector<Kernel>& kernels) const { return rough_cycles(kernels, graph_, hardware_); }

  const KernelGraph& graph_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  bool pairs_;
};

}  // namespace

int64_t rough_cycles(const std::vector<Kernel>& kernels, const KernelGraph& graph, const Hardware& hardware) {
  constexpr int64_t cycles_between_kernels = 200;
  const int64_t bus_bytes = hardware.axi_ports * hardware.axi_width / 8;
  int64_t cycles = 0;
  for (const Kernel& kernel : kernels) {
    const Walk walk = whole_walk(graph, kernel, hardware);
    cycles += walk.cycles() + walk.weight_rows() * stored_row_bytes(kernel, hardware) / bus_bytes +
              cycles_between_kernels;
  }
  return cycles;
}

std::vector<Kernel> with_filled_slices(Kernel kernel, const KernelGraph& graph, const Hardware& hardware,
                                       const Optimisations& optimisations) {
  const SliceFiller filler(graph, hardware, optimisations);
  const bool convolves = kernel.kind == "conv" || kernel.kind == "depthwise";
  return convolves ? filler.convolution(std::move(kernel)) : filler.other(std::move(kernel));
}

}  // namespace nngen
