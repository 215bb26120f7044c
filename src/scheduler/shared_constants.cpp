#include "scheduler/shared_constants.h"

#include "ramplan/ring.h"
#include "scheduler/walk.h"

namespace nngen {

SharedConstants::SharedConstants(const KernelGraph& graph)
    : graph_(graph), first_sharer_(static_cast<int>(graph.kernels.size())) {
  std::map<const CodeTensor*, int> first_readers;
  for (int index = 0; index < std::ssize(graph.kernels); ++index) {
    if (!graph.kernels[index].weights) continue;
    const auto [first, is_new] = first_readers.try_emplace(graph.kernels[index].weights.get(), index);
    if (!is_new) first_sharer_ = std::min(first_sharer_, first->second);
  }
}

int SharedConstants::owner(Target target, int kernel) {
  const Kernel& source = graph_.kernels[kernel];
  if (kernel < first_sharer_ || source.weight_buffer >= 0) return kernel;
  return owners_.try_emplace(key_of(target, source), kernel).first->second;
}

// All that `pack_block` reads.
SharedConstants::Key SharedConstants::key_of(Target target, const Kernel& kernel) const {
  Shape numbers;
  if (target == Target::table) {
    for (const auto& [base, slope] : kernel.epilogue.table->segments)
      numbers.insert(numbers.end(), {base, slope});
    return {target, nullptr, std::move(numbers)};
  }
  numbers = {kernel.lane_mode, kernel.weight_bytes, std::ssize(kernel.axes)};
  for (const Axis& axis : kernel.axes)
    numbers.insert(numbers.end(),
                   {static_cast<int64_t>(axis.role), axis.size, axis.weight_stride, axis.channel_stride});
  if (target == Target::channels) {
    numbers.push_back(graph_.element_bytes(kernel, input_stream));
    for (const auto& [bias, multiplier, shift] : kernel.epilogue.channels)
      numbers.insert(numbers.end(), {bias, multiplier, shift});
  }
  return {target, kernel.weights.get(), std::move(numbers)};
}

std::vector<bool> find_kept_weights(const KernelGraph& graph, const Hardware& hardware) {
  std::map<const CodeTensor*, int> blocks;
  Ring ring(hardware.weight_rows - 1);  // Kernels without weights take a row of ones.
  std::vector<bool> kept;
  kept.reserve(graph.kernels.size());
  for (const Kernel& kernel : graph.kernels) {
    kept.push_back(false);
    if (!kernel.weights) continue;
    Shape whole;
    for (const Axis& axis : kernel.axes) whole.push_back(axis.size);
    const int block = blocks.try_emplace(kernel.weights.get(), blocks.size()).first->second;
    kept.back() =
        !ring.find_or_take(block, plan_walk(graph, kernel, whole, hardware).weight_rows()).needs_loading;
  }
  return kept;
}

}  // namespace nngen
