#include "lower/image.h"

#include <boost/range/iterator_range.hpp>

#include "base/integers.h"
#include "base/parallel.h"
#include "lower/command_lists.h"
#include "lower/encode.h"
#include "runtime/c/nngen_registers.h"

namespace nngen {
namespace {

constexpr int64_t last_kernel_number = 0xffff;

void append_buffers(ParameterImage& image, const Schedule& schedule) {
  for (size_t index = 0; index < schedule.buffers.size(); ++index) {
    const Buffer& buffer = schedule.graph.buffers[index];
    image.buffer_offsets.push_back(schedule.buffers[index].address);
    if (buffer.kind != Buffer::Kind::constant || schedule.buffers[index].kernels.size() == 0) continue;
    Bytes bytes;
    for (const int16_t code : buffer.codes) append_little_endian(bytes, code, buffer.element_bytes);
    image.buffer_offsets.back() = append_aligned(image.bytes, bytes);
  }
}

std::vector<Bytes> packed_blocks(const KernelGraph& graph, const std::vector<ConstantBlock>& blocks,
                                 const Hardware& hardware) {
  constexpr int64_t cost_of_a_block = 5000;
  std::vector<Bytes> packed(blocks.size());
  in_parallel(std::ssize(blocks), cost_of_a_block, [&](int64_t first, int64_t last) {
    for (int64_t index = first; index < last; ++index)
      packed[index] = pack_block(graph, blocks[index], hardware);
  });
  return packed;
}

// Small blocks repeat often (rows of ones, tables), and are stored once.
std::vector<int64_t> append_blocks(ParameterImage& image, const KernelGraph& graph, const TaskList& list,
                                   const Hardware& hardware) {
  constexpr size_t largest_shared = Table::size * word_bytes;
  std::map<Bytes, int64_t> shared;
  std::vector<int64_t> offsets;
  image.weights.resize(graph.kernels.size());
  std::vector<Bytes> packed = packed_blocks(graph, list.blocks, hardware);
  size_t most_bytes = image.bytes.size() + list.tasks.size() * NNGEN_COMPUTE_WORDS * word_bytes;
  for (const Bytes& bytes : packed) most_bytes += bytes.size() + region_alignment;
  image.bytes.reserve(most_bytes);
  for (const ConstantBlock& block : list.blocks) {
    const Bytes bytes = std::move(packed[offsets.size()]);
    const auto known = shared.find(bytes);
    offsets.push_back(known != shared.end() ? known->second : append_aligned(image.bytes, bytes));
    Interval& weights = image.weights[block.kernel];
    if (is_in_ring(block.target) && (known == shared.end() || weights.size() == 0))
      weights = {weights.size() == 0 ? offsets.back() : weights.begin, offsets.back() + std::ssize(bytes)};
    if (is_in_ring(block.target) && known == shared.end() && graph.kernels[block.kernel].macs > 0)
      image.weights_bytes += std::ssize(bytes);
    if (bytes.size() <= largest_shared) shared.emplace(bytes, offsets.back());
  }
  // Kernels with one tensor of weights may share its blocks.
  std::map<const CodeTensor*, Interval> latest;
  for (size_t index = 0; index < graph.kernels.size(); ++index) {
    Interval& weights = latest[graph.kernels[index].weights.get()];
    if (image.weights[index].size() > 0) weights = image.weights[index];
    image.weights[index] = weights;
  }
  return offsets;
}

}  // namespace

int address_register_of(const KernelGraph& graph, const Buffer& buffer) {
  if (buffer.kind == Buffer::Kind::temporary) return 0;
  if (buffer.kind == Buffer::Kind::constant) return graph.parameters_register;
  const int index =
      1 + buffer.port + (buffer.kind == Buffer::Kind::input ? static_cast<int>(graph.outputs.size()) : 0);
  return index < graph.parameters_register ? index : index + 1;
}

ParameterImage link_image(const Schedule& schedule, const TaskList& list, const Dependencies& dependencies,
                          const Hardware& hardware) {
  const KernelGraph& graph = schedule.graph;
  ParameterImage image{Bytes(header_bytes)};
  append_buffers(image, schedule);
  const std::vector<int64_t> block_offsets = append_blocks(image, graph, list, hardware);
  const int parameters = address_register_of(graph, {.kind = Buffer::Kind::constant});

  const auto encode = [&](const Task& task) {
    if (const auto* call = std::get_if<CallToHost>(&task.work)) return encode_call(*call);
    const auto* transfer = std::get_if<Transfer>(&task.work);
    if (transfer == nullptr)
      return encode_compute(graph, graph.kernels[task.kernel], std::get<Compute>(task.work), hardware);
    if (transfer->block >= 0) return encode_transfer(*transfer, parameters, block_offsets[transfer->block]);
    return encode_transfer(*transfer, address_register_of(graph, graph.buffers[transfer->buffer]),
                           image.buffer_offsets[transfer->buffer]);
  };

  CommandLists lists;
  std::vector<int64_t> completed_after;  // What each task's queue has counted once the task is complete.
  for (const Task& task : list.tasks) {
    std::vector<int64_t> tokens(queue_count);
    for (const size_t earlier :
         boost::make_iterator_range(boost::adjacent_vertices(completed_after.size(), dependencies))) {
      tokens[list.tasks[earlier].queue] = completed_after[earlier];
    }
    completed_after.push_back(std::ssize(lists[task.queue]) + 1);
    Command command = encode(task);
    command.set("opcode", first_opcode + task.queue);
    command.set("layer", std::min<int64_t>(task.kernel, last_kernel_number));
    command.set_each("tokens", tokens);
    lists[task.queue].push_back(std::move(command));
  }
  append_command_lists(image.bytes, lists);
  return image;
}

void stamp_image(Bytes& image, uint64_t hardware_id) {
  Bytes identity;
  append_little_endian(identity, NNGEN_MAGIC, 4);
  append_little_endian(identity, NNGEN_FORMAT, 4);
  append_little_endian(identity, hardware_id, 8);
  std::ranges::copy(identity, image.begin());
}

}  // namespace nngen
