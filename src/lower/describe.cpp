#include "lower/describe.h"

#include <fmt/format.h>

#include <cmath>

#include "scheduler/walk.h"

namespace nngen {
namespace {

// Pixels, then channels, then the reduction if it is split.
std::string tile_text(const Kernel& kernel, const Tiling& tiling) {
  Shape extents;
  int64_t terms = 1;
  int64_t all_terms = 1;
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    const Axis& loop = kernel.axes[axis];
    if (loop.role == Axis::Role::pixel && loop.size > 1) extents.push_back(tiling.tile[axis]);
    terms *= loop.reduces() ? tiling.tile[axis] : 1;
    all_terms *= loop.reduces() ? loop.size : 1;
  }
  extents.push_back(tiling.tile[select_axis] * tiling.tile[lane_axis]);
  const std::string text = fmt::format("{}", fmt::join(extents, "x"));
  return terms == all_terms ? text : fmt::format("{}, {} of {} terms", text, terms, all_terms);
}

// The model's own, which the kernel may exceed.
int64_t own_macs(const Kernel& kernel, const IntegerGraph& graph) {
  if (kernel.macs == 0) return 0;
  const Layer& layer = graph.layers[kernel.graph_layer];
  const double results =
      kernel.layer_share * static_cast<double>(element_count(graph.values[layer.output].shape));
  if (const auto* conv = std::get_if<IntegerConv>(&layer.op)) {
    const Shape& filter = conv->weights->shape;
    return std::llround(conv->own_share * results * static_cast<double>(filter[1] * filter[2] * filter[3]));
  }
  const auto depth = static_cast<double>(graph.values[layer.inputs[0]].shape[2]);
  return std::llround(std::get<IntegerMatMul>(layer.op).own_share * results * depth);
}

std::vector<KernelPlan> describe_kernels(const IntegerGraph& graph, const Schedule& schedule,
                                         const std::vector<Task>& tasks, const std::vector<TaskTime>& times) {
  std::vector<KernelPlan> plans;
  for (size_t index = 0; index < schedule.tilings.size(); ++index) {
    const Kernel& kernel = schedule.graph.kernels[index];
    const Tiling& tiling = schedule.tilings[index].tiling;
    plans.push_back({kernel.name, kernel.kind, kernel.sources, kernel.result_shape, tile_text(kernel, tiling),
                     tiling.tiles, own_macs(kernel, graph)});
  }
  Shape ends(plans.size());
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    KernelPlan& plan = plans[task.kernel];
    const bool computes = task.queue == compute_queue;
    int64_t& end = computes ? ends[task.kernel] : ends.back();
    end = std::max<int64_t>(end, std::llround(times[index].end));
    plan.dram_cycles += std::llround(times[index].bus);
    if (computes) {
      plan.compute_cycles += std::llround(times[index].work);
      continue;
    }
    const auto* transfer = std::get_if<Transfer>(&task.work);
    const int64_t bytes = transfer ? transfer->ports() * transfer->stripes.bytes() : 0;
    (task.queue == store_queue  ? plan.write_bytes
     : task.queue == load_queue ? plan.read_bytes
                                : plan.weight_bytes) += bytes;
  }
  for (size_t index = 0; index < plans.size(); ++index) {
    plans[index].estimated_cycles = ends[index] - (index > 0 ? ends[index - 1] : 0);
  }
  return plans;
}

Shape scaled(Shape strides, int factor) {
  for (int64_t& stride : strides) stride *= factor;
  return strides;
}

// Returns each buffer's index among the tensors.
std::vector<int> describe_buffers(Program& program, const IntegerGraph& graph, const Schedule& schedule,
                                  const ParameterImage& image) {
  constexpr std::array<const char*, 4> places = {"temporaries", "input", "output", "parameters"};
  std::vector<int> indices;
  for (size_t index = 0; index < schedule.buffers.size(); ++index) {
    const Buffer& buffer = schedule.graph.buffers[index];
    const BufferPlan& placed = schedule.buffers[index];
    indices.push_back(static_cast<int>(program.tensors.size()));
    if (placed.kernels.size() == 0) continue;
    const bool has_parts = buffer.kind == Buffer::Kind::output && graph.outputs[buffer.port].parts.size() > 1;
    program.tensors.push_back(
        {buffer.name, placed.on_chip ? "chip" : places[static_cast<int>(buffer.kind)],
         image.buffer_offsets[index], buffer.bytes(), static_cast<int>(placed.kernels.begin),
         static_cast<int>(placed.kernels.end) - 1, 8 * buffer.element_bytes, buffer.shape,
         scaled(buffer.strides, buffer.element_bytes),
         has_parts ? std::nullopt : std::optional(graph.values[buffer.value].quantization)});
  }
  return indices;
}

void describe_operands(KernelPlan& plan, const Kernel& kernel, const IntegerGraph& graph,
                       const KernelGraph& kernels, const std::vector<int>& tensor_of) {
  plan.graph_layer = kernel.graph_layer;
  plan.in_lane_mode = kernel.lane_mode;
  const bool is_copy = kernel.graph_layer < 0 || kernel.kind == "copy";
  plan.input_shape = is_copy ? plan.shape : graph.values[graph.layers[kernel.graph_layer].inputs[0]].shape;
  plan.input_bits = 8 * kernels.element_bytes(kernel, input_stream);
  plan.output_bits = 8 * kernels.element_bytes(kernel, output_stream);
  for (const int buffer :
       {kernel.access[input_stream].buffer, kernel.access[operand_stream].buffer, kernel.weight_buffer}) {
    if (buffer >= 0) plan.reads.push_back(tensor_of[buffer]);
  }
  plan.writes = {tensor_of[kernel.access[output_stream].buffer]};
}

// Of the layer's own weights, to which a kernel may add zeros.
double zero_share(const IntegerGraph& graph, const Kernel& kernel,
                  std::map<const CodeTensor*, double>& known) {
  const auto* conv =
      kernel.macs > 0 ? std::get_if<IntegerConv>(&graph.layers[kernel.graph_layer].op) : nullptr;
  if (conv == nullptr) return 0;
  const std::vector<int16_t>& weights = conv->weights->data;
  const auto [entry, is_new] = known.try_emplace(conv->weights.get());
  if (is_new)
    entry->second = static_cast<double>(std::ranges::count(weights, 0)) / static_cast<double>(weights.size());
  return entry->second;
}

std::optional<StoredValue> result_of(const Kernel& kernel, const Schedule& schedule) {
  if (kernel.completed_value < 0) return std::nullopt;
  const View& view = kernel.completed;
  const Buffer& buffer = schedule.graph.buffers[view.buffer];
  const BufferPlan& placed = schedule.buffers[view.buffer];
  return StoredValue{kernel.completed_value,
                     placed.on_chip ? StoredValue::in_banks : address_register_of(schedule.graph, buffer),
                     placed.address + view.offset * buffer.element_bytes,
                     scaled(view.strides, buffer.element_bytes)};
}

// Gaps too short to see in a picture of the frame are closed.
void describe_timeline(Program& program, const std::vector<Task>& tasks, const std::vector<TaskTime>& times) {
  constexpr int64_t resolution = 2000;
  for (size_t index = 0; index < tasks.size(); ++index) {
    std::vector<Activity>& row = program.timeline[tasks[index].queue];
    const Activity next{std::llround(times[index].start), std::llround(times[index].end),
                        tasks[index].kernel};
    if (!row.empty() && row.back().kernel == next.kernel &&
        (next.start - row.back().end) * resolution <= program.estimated_cycles) {
      row.back().end = std::max(row.back().end, next.end);
    } else {
      row.push_back(next);
    }
  }
}

}  // namespace

void describe_program(Program& program, const IntegerGraph& graph, const Schedule& schedule,
                      const Hardware& hardware, const ParameterImage& image, const std::vector<Task>& tasks,
                      const std::vector<TaskTime>& times) {
  program.layers = describe_kernels(graph, schedule, tasks, times);
  const std::vector<int> tensor_of = describe_buffers(program, graph, schedule, image);
  program.weights_bytes = image.weights_bytes;
  std::map<const CodeTensor*, double> zero_shares;
  for (int index = 0; index < std::ssize(program.layers); ++index) {
    KernelPlan& plan = program.layers[index];
    const Kernel& kernel = schedule.graph.kernels[index];
    describe_operands(plan, kernel, graph, schedule.graph, tensor_of);
    plan.weight_bits = kernel.has_weights() ? stored_weight_bits(kernel, hardware) : 0;
    plan.zero_share = zero_share(graph, kernel, zero_shares);
    plan.result = result_of(kernel, schedule);
    program.macs += plan.macs;
    program.estimated_cycles += plan.estimated_cycles;
    if (!kernel.weights) continue;
    plan.reads.push_back(static_cast<int>(program.tensors.size()));
    program.tensors.push_back({plan.name + ".weights", "parameters", image.weights[index].begin,
                               image.weights[index].size(), index, index, plan.weight_bits,
                               kernel.weights->shape});
  }
  describe_timeline(program, tasks, times);
}

}  // namespace nngen
