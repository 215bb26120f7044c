#include "scheduler/constant_loads.h"

#include <boost/range/algorithm_ext/erase.hpp>

namespace nngen {
namespace {

// Bytes that one master reads for each row, entry or table.
int64_t constant_unit_bytes(Target target, const Kernel& kernel, const Hardware& hardware) {
  constexpr int64_t channel_bytes = 8;
  if (target == Target::channels) return hardware.lanes * channel_bytes;
  if (target == Target::table) return int64_t{Table::size} * word_bytes;
  return stored_row_bytes(kernel, hardware) / (target == Target::lane_weights ? 1 : hardware.axi_ports);
}

Uses ring_uses(const Ring& ring, Storage memory, int64_t start, int64_t count, bool writes) {
  start %= ring.capacity();
  Uses uses{{memory, {start, std::min(start + count, ring.capacity())}, writes}};
  if (start + count > ring.capacity()) uses.push_back({memory, {0, start + count - ring.capacity()}, writes});
  return uses;
}

}  // namespace

std::optional<Use> dram_use(const Schedule& schedule, int buffer, const Stripes& stripes, bool writes) {
  const Buffer& source = schedule.graph.buffers[buffer];
  if (source.kind == Buffer::Kind::output)
    return Use{first_output_memory + source.port, {stripes.offset, stripes.end()}, writes};
  if (source.kind != Buffer::Kind::temporary) return std::nullopt;
  const int64_t base = schedule.buffers[buffer].address;
  return Use{temporaries_memory, {base + stripes.offset, base + stripes.end()}, writes};
}

void ConstantLoader::load_for(Task& task) {
  auto& compute = std::get<Compute>(task.work);
  const Kernel& kernel = schedule_.graph.kernels[task.kernel];
  const Walk walk = plan_walk(schedule_.graph, kernel, compute.box.extent, hardware_);

  if (!kernel.lane_mode) load_reserved(task.kernel, INT64_MAX);
  if (kernel.epilogue.table) {
    if (table_kernel_ < 0 || schedule_.graph.kernels[table_kernel_].epilogue.table != kernel.epilogue.table) {
      table_kernel_ = task.kernel;
    }
    compute.table_slot = load(task, tables_, table_memory, block_of(Target::table, table_kernel_, {}), 1);
  }
  const int channels = block_of(Target::channels, task.kernel, compute.box);
  const Walk of_channels = plan_walk(schedule_.graph, kernel, list_.blocks[channels].box.extent, hardware_);
  compute.channel_entry = load(task, channels_, channel_memory, channels, of_channels.channel_entries());
  compute.weight_row = load(task, weights_, weight_memory,
                            block_of(weight_target(kernel), task.kernel, compute.box), walk.weight_rows());
  // About what the bus can carry beside the next walk's own constants.
  load_reserved(task.kernel, walk.cycles() * hardware_.axi_width / 16);
}

// Walks that differ only along axes that the constants do not depend on share a block.
int ConstantLoader::block_of(Target target, int kernel, Box box) {
  const Kernel& source = schedule_.graph.kernels[kernel];
  const bool of_channels = target == Target::channels;
  const bool varies = of_channels ? source.has_channels() : source.has_weights();
  for (int axis = 0; axis < box.start.size(); ++axis) {
    const bool has_own_weights = source.axes[axis].reduces() || source.axes[axis].role == Axis::Role::stack;
    if (varies && (axis <= lane_axis || (!of_channels && has_own_weights))) continue;
    box.start[axis] = 0;
    box.extent[axis] =
        axis == lane_axis ? std::min(source.axes[axis].size, group_width(source, hardware_)) : 1;
  }
  const auto [entry, is_new] =
      blocks_.try_emplace({target, shared_.first_user(target, kernel), std::move(box)}, list_.blocks.size());
  if (is_new) list_.blocks.push_back(entry->first);
  return entry->second;
}

int64_t ConstantLoader::load(Task& task, Ring& ring, Storage memory, int block, int64_t entries) {
  const ConstantBlock source = list_.blocks[block];
  const Kernel& kernel = schedule_.graph.kernels[task.kernel];
  const Ring::Place place =
      ring.find_or_take(block, entries, task.kernel, shared_.last_user(source.target, source.kernel));
  std::ranges::copy(ring_uses(ring, memory, place.first, entries, false), std::back_inserter(task.uses));
  if (!place.needs_loading) return place.first;
  if (source.target == Target::weights && kernel.weight_buffer >= 0) {
    load_computed_weights(task, plan_walk(schedule_.graph, kernel, source.box.extent, hardware_),
                          ring_uses(ring, memory, place.first, entries, true), place.first);
    return place.first;
  }
  // Of a block larger than half the ring, the part that lies clear of the block before can load early.
  const int64_t early = std::min(entries, ring.capacity() - entries);
  for (Task& part : loads_of(block, task.kernel, ring, memory, place.first, {0, early, entries}))
    append(std::move(part));
  return place.first;
}

// One load from each cut to the next. The last is the block's end.
SmallVector<Task, 2> ConstantLoader::loads_of(int block, int kernel, const Ring& ring, Storage memory,
                                              int64_t first, const Extents& cuts) const {
  const Target target = list_.blocks[block].target;
  const int64_t unit = constant_unit_bytes(target, schedule_.graph.kernels[kernel], hardware_);
  SmallVector<Task, 2> loads;
  for (size_t index = 1; index < cuts.size(); ++index) {
    const Interval part{cuts[index - 1], cuts[index]};
    if (part.size() == 0) continue;
    Transfer transfer{
        target, -1, block, {part.begin * unit, part.size() * unit}, (first + part.begin) * unit};
    if (hardware_.axi_ports == 2 && is_in_ring(target))
      transfer.second_offset = (part.begin + (target == Target::lane_weights ? 0 : cuts.back())) * unit;
    loads.push_back(
        {constants_queue, kernel, transfer, ring_uses(ring, memory, first + part.begin, part.size(), true)});
  }
  return loads;
}

// Packed weights come behind their levels, unless those are there already.
void ConstantLoader::append(Task load) {
  const ConstantBlock block = list_.blocks[std::get<Transfer>(load.work).block];
  const Kernel& kernel = schedule_.graph.kernels[block.kernel];
  if (block.target == Target::packed_weights && kernel.weight_levels != levels_) {
    levels_ = kernel.weight_levels;
    const int64_t doublings = std::countr_zero<unsigned>(8 / stored_weight_bits(kernel, hardware_));
    Transfer transfer{Target::levels,
                      -1,
                      block_of(Target::levels, block.kernel, {}),
                      {0, word_bytes},
                      doublings * word_bytes};
    if (hardware_.axi_ports == 2) transfer.second_offset = 0;
    list_.tasks.push_back({constants_queue, load.kernel, transfer});
  }
  list_.tasks.push_back(std::move(load));
}

void ConstantLoader::reserve(int kernel_at_hand, int later_kernel, const Box& walk) {
  constexpr int64_t rows_a_load = 8;
  const Target target = weight_target(schedule_.graph.kernels[later_kernel]);
  const int block = block_of(target, later_kernel, walk);
  const int64_t rows =
      plan_walk(schedule_.graph, schedule_.graph.kernels[later_kernel], walk.extent, hardware_).weight_rows();
  const Ring::Place place =
      weights_.find_or_take(block, rows, kernel_at_hand, shared_.last_user(target, later_kernel));
  if (!place.needs_loading) return;
  Extents cuts{0};
  while (cuts.back() < rows) cuts.push_back(std::min(cuts.back() + rows_a_load, rows));
  std::ranges::move(loads_of(block, later_kernel, weights_, weight_memory, place.first, cuts),
                    std::back_inserter(reserved_));
}

void ConstantLoader::load_reserved(int kernel, int64_t bytes) {
  for (; !reserved_.empty() && bytes > 0; reserved_.pop_front()) {
    Task& load = reserved_.front();
    const auto& transfer = std::get<Transfer>(load.work);
    if (!weights_.holds(transfer.block)) continue;
    bytes -= transfer.stripes.bytes();
    load.kernel = kernel;
    append(std::move(load));
  }
}

void ConstantLoader::load_computed_weights(const Task& task, const Walk& walk, const Uses& uses,
                                           int64_t first_row) {
  const Kernel& kernel = schedule_.graph.kernels[task.kernel];
  const Box& box = std::get<Compute>(task.work).box;
  const int64_t row = constant_unit_bytes(Target::weights, kernel, hardware_);
  Stripes stripes{0, row};
  for (const int axis : {select_axis, lane_axis, depth_axis})
    stripes.offset += box.start[axis] * kernel.axes[axis].weight_stride;
  const int64_t group_step = walk.group_axis == lane_axis ? walk.group_size : 1;
  stripes.loops = {{walk.depth_vectors, hardware_.lanes * kernel.axes[depth_axis].weight_stride},
                   {walk.taps / walk.depth_vectors, 0},
                   {walk.groups, group_step * kernel.axes[walk.group_axis].weight_stride}};
  boost::remove_erase_if(stripes.loops, [](const TransferLoop& loop) { return loop.count == 1; });
  if (!stripes.loops.empty() && stripes.loops[0].stride == row) {
    stripes.length *= stripes.loops[0].count;
    stripes.loops.erase(stripes.loops.begin());
  }
  TransferLoop unrolled;  // A command has two loops.
  if (stripes.loops.size() > 2) {
    unrolled = stripes.loops.back();
    stripes.loops.pop_back();
  }
  for (int64_t pass = 0; pass < unrolled.count; ++pass, stripes.offset += unrolled.stride) {
    Transfer transfer{Target::weights, kernel.weight_buffer, -1, stripes,
                      first_row * row + pass * stripes.bytes()};
    if (hardware_.axi_ports == 2) transfer.second_offset = stripes.offset + row;
    Use read = dram_use(schedule_, kernel.weight_buffer, stripes, false).value();
    read.range.end += (transfer.ports() - 1) * row;
    list_.tasks.push_back({constants_queue, task.kernel, transfer, uses});
    list_.tasks.back().uses.push_back(read);
  }
}

}  // namespace nngen
