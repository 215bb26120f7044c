#include "scheduler/shared_constants.h"

#include <set>
#include <utility>

#include "scheduler/walk.h"

namespace nngen {
namespace {

using ConstantsKey = std::tuple<Target, const CodeTensor*, Shape>;

// All that `pack_block` reads.
ConstantsKey constants_key(const KernelGraph& graph, const Kernel& kernel, Target target) {
  Shape numbers;
  if (target == Target::table) {
    for (const auto& [base, slope] : kernel.epilogue.table->segments)
      numbers.insert(numbers.end(), {base, slope});
    return {target, nullptr, std::move(numbers)};
  }
  numbers = {kernel.lane_mode, kernel.weight_bytes, kernel.common_weight, std::ssize(kernel.axes)};
  for (const Axis& axis : kernel.axes)
    numbers.insert(numbers.end(),
                   {static_cast<int64_t>(axis.role), axis.size, axis.weight_stride, axis.channel_stride});
  numbers.insert(numbers.end(), kernel.weight_offsets.begin(), kernel.weight_offsets.end());
  numbers.insert(numbers.end(), kernel.weight_levels.begin(), kernel.weight_levels.end());
  if (target == Target::channels) {
    numbers.push_back(graph.element_bytes(kernel, input_stream));
    for (const auto& [bias, multiplier, shift] : kernel.epilogue.channels)
      numbers.insert(numbers.end(), {bias, multiplier, shift});
  }
  return {target, kernel.weights.get(), std::move(numbers)};
}

// For each kernel, the latest one before it with the same weights, or -1.
std::vector<int> earlier_sharers(const KernelGraph& graph) {
  std::vector<int> earlier(graph.kernels.size(), -1);
  std::map<const CodeTensor*, int> latest;
  for (int index = 0; index < std::ssize(earlier); ++index) {
    if (const CodeTensor* weights = graph.kernels[index].weights.get())
      earlier[index] = std::exchange(latest.try_emplace(weights, -1).first->second, index);
  }
  return earlier;
}

}  // namespace

SharedConstants::SharedConstants(const KernelGraph& graph) {
  auto begin = static_cast<int>(graph.kernels.size());
  for (const int earlier : earlier_sharers(graph)) {
    if (earlier >= 0) begin = std::min(begin, earlier);
  }
  std::map<ConstantsKey, int> owners;
  for (int index = begin; index < std::ssize(graph.kernels); ++index) {
    const Kernel& kernel = graph.kernels[index];
    if (kernel.weight_buffer >= 0) continue;
    for (const Target target : {Target::table, Target::channels, weight_target(kernel)}) {
      if (target == Target::table && !kernel.epilogue.table) continue;
      const int first = owners.try_emplace(constants_key(graph, kernel, target), index).first->second;
      firsts_[{target, index}] = first;
      lasts_[{target, first}] = index;
    }
  }
}

int SharedConstants::first_user(Target target, int kernel) const {
  const auto found = firsts_.find({target, kernel});
  return found == firsts_.end() ? kernel : found->second;
}

int SharedConstants::last_user(Target target, int kernel) const {
  const auto found = lasts_.find({target, first_user(target, kernel)});
  return found == lasts_.end() ? kernel : found->second;
}

Target weight_target(const Kernel& kernel) {
  if (!kernel.weight_levels.empty()) return Target::packed_weights;
  if (kernel.stacks()) return Target::slice_weights;
  return kernel.has_weights() && !kernel.lane_mode ? Target::weights : Target::lane_weights;
}

std::vector<double> weight_shares_to_load(const KernelGraph& graph, const Hardware& hardware) {
  constexpr int longest_step = 256;  // In kernels. Weights that come again later count as lost.
  const std::vector<int> earlier = earlier_sharers(graph);
  std::vector<double> shares(earlier.size(), 1);
  for (int index = 0; index < std::ssize(earlier); ++index) {
    if (earlier[index] < 0 || index - earlier[index] > longest_step) continue;
    std::set<const CodeTensor*> counted;
    int64_t rows = 0;
    for (int other = earlier[index]; other < index; ++other) {
      const Kernel& kernel = graph.kernels[other];
      if (counted.insert(kernel.weights.get()).second)
        rows += whole_walk(graph, kernel, hardware).weight_rows();
    }
    // The excess goes through a part of the ring, which then keeps nothing.
    const int64_t excess = rows - hardware.weight_rows, passage = hardware.weight_rows / 4;
    shares[index] =
        excess <= 0 ? 0 : std::min(1.0, static_cast<double>(excess + passage) / static_cast<double>(rows));
  }
  return shares;
}

}  // namespace nngen
