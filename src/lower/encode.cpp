#include "lower/encode.h"

#include "base/error.h"
#include "scheduler/walk.h"

namespace nngen {
namespace {

// One level of a hardware loop nest: `count` moves of `step` along a kernel's axis.
struct Level {
  int64_t count = 1;
  int axis = 0;
  int64_t step = 0;
};

Shape repeats_of(const std::vector<Level>& levels) {
  Shape repeats;
  for (const Level& level : levels) repeats.push_back(level.count - 1);
  return repeats;
}

// When a level moves, the levels inside it go back to their start.
Shape jumps_of(const std::vector<Level>& levels, const Extents& strides) {
  Shape jumps;
  int64_t travelled = 0;
  for (const Level& level : levels) {
    const int64_t stride = strides[level.axis] * level.step;
    jumps.push_back(stride - travelled);
    travelled += (level.count - 1) * stride;
  }
  return jumps;
}

std::vector<Level> levels_along(const AxisList& axes, const Box& box, size_t count) {
  ensure(axes.size() <= count, "a walk has more loops than a command");
  std::vector<Level> levels(count);
  for (size_t level = 0; level < axes.size(); ++level)
    levels[level] = {box.extent[axes[level]], axes[level], 1};
  return levels;
}

void encode_walk(Command& command, const Kernel& kernel, const Compute& compute, const Walk& walk,
                 int lanes) {
  std::vector<Level> pixels = levels_along(walk.pixel_axes, compute.box, pixel_levels);
  pixels.push_back({walk.groups, walk.group_axis, walk.group_axis == lane_axis ? walk.group_size : 1});
  std::vector<Level> taps = levels_along(walk.tap_axes, compute.box, tap_levels);
  taps.insert(taps.begin(), {walk.depth_vectors, depth_axis, lanes});
  taps.push_back({kernel.weight_bytes});

  command.set_each("pixel_repeats", repeats_of(pixels));
  command.set_each("tap_repeats", repeats_of(taps));
  command.set_modular("tap_jumps", jumps_of(taps, compute.layouts[input_stream].strides));
  const std::array<std::string, 3> names = {"input", "operand", "output"};
  for (const Stream stream : all_streams) {
    command.set_modular(names[stream] + "_address", {compute.layouts[stream].address(compute.box.start)});
    command.set_modular(names[stream] + "_jumps", jumps_of(pixels, compute.layouts[stream].strides));
  }
  for (const int track : {0, 1}) {
    const std::string name = track == 0 ? "x" : "y";
    const TrackRange range = track_range(kernel, track, compute.box);
    Extents steps;
    for (const Axis& axis : kernel.axes) steps.push_back(axis.track[track]);
    command.set_signed(name + "_start", range.count == 0 ? 0 : range.padded_first - range.first);
    command.set(name + "_limit", range.count);
    command.set_modular(name + "_jumps", jumps_of(pixels, steps));
    command.set_modular("tap_" + name + "_jumps", jumps_of(taps, steps));
  }
  command.set("fold", kernel.axes[depth_axis].track[0]);
  command.set("pool_levels", walk.pool_levels);
  command.set("group_lanes", walk.group_size);
  command.set("last_group_lanes", walk.last_group_size);
  command.set("last_run_lanes",
              kernel.lane_mode ? lanes : compute.box.extent[depth_axis] - (walk.depth_vectors - 1) * lanes);
  command.set("interval", walk.interval);
  command.set("pair_slices", kernel.pairs_slices);
  command.set("stack_repeats", walk.stack - 1);
  if (kernel.stacks()) command.set_modular("stack_stride", {compute.layouts[output_stream].strides.back()});
}

void encode_epilogue(Command& command, const Kernel& kernel) {
  const Epilogue& epilogue = kernel.epilogue;
  command.set("use_table", epilogue.table.has_value());
  command.set("log_table", epilogue.table && epilogue.table->spacing != Table::Spacing::uniform);
  command.set("mirrored_table", epilogue.table && epilogue.table->spacing == Table::Spacing::mirrored);
  command.set("table_last", epilogue.table_last);
  command.set("mix_add", epilogue.mix == Mix::add);
  command.set("mix_multiply", epilogue.mix == Mix::multiply);
  command.set("splat_operand", kernel.axes[lane_axis].stride[operand_stream] == 0);
  command.set_signed("operand_zero", epilogue.operand_zero_point);
  command.set_signed("operand_multiplier", epilogue.operand_multiplier);
  command.set("output_shift", epilogue.output_shift);
  command.set_signed("output_zero", epilogue.output_zero_point);
  command.set_signed("low", epilogue.low);
  command.set_signed("high", epilogue.high);
  command.set("select_smallest", kernel.selects_smallest);
  command.set("select_latest", kernel.selects_latest);
  command.set("select_index", kernel.selects_index);
}

// The padding of the array's two pixels, as the feeder would present that code.
int64_t pad_bytes(int32_t code, bool wide) {
  if (wide) return (code & 0xffff) ^ 0x80;
  return (std::clamp(code, INT8_MIN, INT8_MAX) & 0xff) * 0x101;
}

}  // namespace

Command encode_transfer(const Transfer& transfer, int address_register, int64_t base) {
  std::vector<Level> levels(2);
  Extents strides(2);
  for (int loop = 0; loop < transfer.stripes.loops.size(); ++loop) {
    levels.at(loop) = {transfer.stripes.loops[loop].count, loop, 1};
    strides[loop] = transfer.stripes.loops[loop].stride;
  }
  Command command(transfer_layout());
  command.set("region", address_register);
  command.set("offset", base + transfer.stripes.offset);
  if (transfer.second_offset) command.set("second_offset", base + *transfer.second_offset);
  command.set_each("repeats", repeats_of(levels));
  command.set_modular("jumps", jumps_of(levels, strides));
  command.set("last_byte", transfer.stripes.length - 1);
  command.set("chip_address", transfer.chip_address);
  command.set("target", static_cast<int>(transfer.target));
  return command;
}

Command encode_call(const CallToHost& call) {
  Command command(transfer_layout());
  command.set("host_opcode", call.opcode);
  return command;
}

Command encode_compute(const KernelGraph& graph, const Kernel& kernel, const Compute& compute,
                       const Hardware& hardware) {
  const Walk walk = plan_walk(graph, kernel, compute.box.extent, hardware);
  const auto is_wide = [&](Stream stream) { return graph.element_bytes(kernel, stream) == 2; };
  Command command(compute_layout());
  encode_walk(command, kernel, compute, walk, hardware.lanes);
  encode_epilogue(command, kernel);
  command.set("lane_mode", kernel.lane_mode);
  command.set("transpose", kernel.transposes());
  command.set("skip_pauses", kernel.skips_pauses);
  command.set("wide_input", is_wide(input_stream));
  command.set("wide_operand", is_wide(operand_stream));
  command.set("wide_output", is_wide(output_stream));
  command.set("pad_bytes", pad_bytes(kernel.pad_code, is_wide(input_stream)));
  command.set("use_offsets", !kernel.weight_offsets.empty());
  command.set("weight_row", compute.weight_row);
  command.set("group_rows", walk.group_rows);
  command.set("weights_advance", walk.group_rows > 0);
  command.set("channel_entry", compute.channel_entry);
  command.set("group_entries", walk.group_entries);
  command.set("table_slot", compute.table_slot);
  command.set("read_partial", compute.reads_partial);
  command.set("write_partial", compute.writes_partial);
  return command;
}

}  // namespace nngen
