#include "scheduler/paired_slices.h"

#include "hardware/hardware.h"
#include "scheduler/vector_kernels.h"

namespace nngen {
namespace {

constexpr int64_t pair_lanes = int64_t{2} * word_bytes;

bool is_in_words(const KernelGraph& graph, const Kernel& kernel, Stream stream) {
  if (!kernel.uses(stream)) return true;
  const Axis& lane = kernel.axes[lane_axis];
  const auto keeps_words = [&](const Axis& axis) {
    return &axis == &lane || axis.size == 1 || axis.stride[stream] % word_bytes == 0;
  };
  return graph.element_bytes(kernel, stream) == 1 && lane.stride[stream] == 1 &&
         kernel.access[stream].offset % word_bytes == 0 && std::ranges::all_of(kernel.axes, keeps_words);
}

std::shared_ptr<const CodeTensor> identity_of_a_pair() {
  CodeTensor identity{{pair_lanes, pair_lanes}, std::vector<int16_t>(pair_lanes * pair_lanes)};
  for (int64_t lane = 0; lane < pair_lanes; ++lane) identity.data[lane * (pair_lanes + 1)] = 1;
  return std::make_shared<const CodeTensor>(std::move(identity));
}

}  // namespace

bool drains_in_pairs(const KernelGraph& graph, const Kernel& kernel) {
  const Epilogue& epilogue = kernel.epilogue;
  const int64_t lanes = kernel.axes[lane_axis].size;
  return !kernel.lane_mode && kernel.has_weights() && lanes >= pair_lanes && lanes % word_bytes == 0 &&
         !kernel.transposes() && !kernel.selects_index && !epilogue.table_last &&
         (!epilogue.table || epilogue.table->spacing == Table::Spacing::uniform) &&
         is_in_words(graph, kernel, output_stream) && is_in_words(graph, kernel, operand_stream);
}

std::optional<Kernel> passing_two_vectors(const KernelGraph& graph, const Kernel& kernel) {
  using Role = Axis::Role;
  const auto sums = [](const Axis& axis) { return axis.reduces() && axis.size > 1; };
  if (!kernel.lane_mode || kernel.has_weights() || kernel.common_weight != 1 || kernel.transposes() ||
      std::ranges::any_of(kernel.axes, sums) || graph.element_bytes(kernel, input_stream) != 1)
    return std::nullopt;
  // The lanes may be a short row of a longer run.
  Kernel paired = kernel;
  paired.axes.push_back(kernel.axes[lane_axis]);
  paired.axes.back().role = Role::pixel;
  std::vector<Axis> loops = merged_loops(paired);
  const auto run = std::ranges::find_if(loops, [](const Axis& axis) {
    return axis.role == Role::pixel && axis.stride[input_stream] == 1 && axis.stride[output_stream] == 1 &&
           axis.size % pair_lanes == 0;
  });
  if (run == loops.end()) return std::nullopt;

  paired.axes.resize(depth_axis + 1);
  paired.axes[lane_axis] = {Role::lane, pair_lanes, {0, run->stride[operand_stream], 1},
                            {},         pair_lanes, run->channel_stride};
  paired.axes[depth_axis] = {Role::depth, pair_lanes, {1, 0, 0}, {}, 1};
  run->size /= pair_lanes;
  for (int64_t& stride : run->stride) stride *= pair_lanes;
  if (run->channel_stride != 0) {
    paired.axes[select_axis] = {Role::select, run->size, run->stride,
                                {},           0,         run->channel_stride * pair_lanes};
    loops.erase(run);
  }
  paired.axes.insert(paired.axes.end(), loops.begin(), loops.end());
  paired.lane_mode = false;
  paired.weights = identity_of_a_pair();
  paired.pairs_slices = true;
  return drains_in_pairs(graph, paired) ? std::optional(std::move(paired)) : std::nullopt;
}

}  // namespace nngen
