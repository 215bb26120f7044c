#include "scheduler/constant_loads.h"

namespace nngen {

int64_t constant_unit_bytes(Target target, const Hardware& hardware) {
  constexpr int64_t channel_bytes = 8;
  if (target == Target::weights) return hardware.weight_row_bytes();
  if (target == Target::channels) return hardware.lanes * channel_bytes;
  return target == Target::table ? Table::size * word_bytes : word_bytes;
}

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
}

// Walks that differ only along axes that the constants do not depend on share a block.
int ConstantLoader::block_of(Target target, int kernel, Box box) {
  const Kernel& source = schedule_.graph.kernels[kernel];
  const bool of_channels = target == Target::channels;
  const bool varies = of_channels ? source.has_channels() : source.has_weights();
  for (int axis = 0; axis < box.start.size(); ++axis) {
    if (varies && (axis <= lane_axis || (!of_channels && source.axes[axis].reduces()))) continue;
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
  const ConstantBlock& source = list_.blocks[block];
  const Kernel& kernel = schedule_.graph.kernels[task.kernel];
  const Ring::Place place =
      ring.find_or_take(block, entries, task.kernel, shared_.last_user(source.target, source.kernel));
  const auto uses_of = [&](int64_t start, int64_t count, bool writes) {
    start %= ring.capacity();
    std::vector<Use> uses{{memory, {start, std::min(start + count, ring.capacity())}, writes}};
    if (start + count > ring.capacity())
      uses.push_back({memory, {0, start + count - ring.capacity()}, writes});
    return uses;
  };
  std::ranges::copy(uses_of(place.first, entries, false), std::back_inserter(task.uses));
  if (!place.needs_loading) return place.first;
  if (source.target == Target::weights && kernel.weight_buffer >= 0) {
    load_computed_weights(task, plan_walk(schedule_.graph, kernel, source.box.extent, hardware_),
                          uses_of(place.first, entries, true), place.first);
    return place.first;
  }
  // Of a block larger than half the ring, the part that lies clear of the block before can load early.
  const int64_t early = std::min(entries, ring.capacity() - entries);
  const int64_t unit = constant_unit_bytes(source.target, hardware_);
  for (const Interval part : {Interval{0, early}, Interval{early, entries}}) {
    if (part.size() == 0) continue;
    const Transfer transfer{
        source.target, -1, block, {part.begin * unit, part.size() * unit}, (place.first + part.begin) * unit};
    list_.tasks.push_back(
        {constants_queue, task.kernel, transfer, uses_of(place.first + part.begin, part.size(), true)});
  }
  return place.first;
}

void ConstantLoader::load_computed_weights(const Task& task, const Walk& walk, const std::vector<Use>& uses,
                                           int64_t first_row) {
  const Kernel& kernel = schedule_.graph.kernels[task.kernel];
  const Box& box = std::get<Compute>(task.work).box;
  const int64_t row = hardware_.weight_row_bytes();
  Stripes stripes{0, row};
  for (const int axis : {select_axis, lane_axis, depth_axis})
    stripes.offset += box.start[axis] * kernel.axes[axis].weight_stride;
  const int64_t group_step = walk.group_axis == lane_axis ? walk.group_size : 1;
  stripes.loops = {{walk.depth_vectors, hardware_.lanes * kernel.axes[depth_axis].weight_stride},
                   {walk.taps / walk.depth_vectors, 0},
                   {walk.groups, group_step * kernel.axes[walk.group_axis].weight_stride}};
  std::erase_if(stripes.loops, [](const TransferLoop& loop) { return loop.count == 1; });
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
    const Transfer transfer{Target::weights, kernel.weight_buffer, -1, stripes,
                            first_row * row + pass * stripes.bytes()};
    list_.tasks.push_back({constants_queue, task.kernel, transfer, uses});
    list_.tasks.back().uses.push_back(dram_use(schedule_, kernel.weight_buffer, stripes, false).value());
  }
}

}  // namespace nngen
