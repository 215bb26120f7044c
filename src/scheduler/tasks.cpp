#include "scheduler/tasks.h"

#include "base/error.h"
#include "scheduler/constant_loads.h"

namespace nngen {
namespace {

// One stream of the kernel at hand.
struct StreamState {
  SmallVector<int64_t> slots;
  size_t tiles = 0;
  std::optional<Stripes> stripes;  // What the latest slot holds.
  Interval range;
  ChipLayout layout;
};

// A task is large, so a list that grows would spend its time on moving them.
int64_t likely_tasks(const Schedule& schedule) {
  int64_t count = 0;
  for (const TilingChoice& choice : schedule.tilings)
    count += 4 * choice.tiling.walks + 3 * choice.tiling.tiles;
  return std::min(count, max_tasks / 16);
}

class TaskLister {
 public:
  TaskLister(const Schedule& schedule, const Hardware& hardware)
      : schedule_(schedule), hardware_(hardware), constants_(schedule, hardware, list_) {}

  TaskList run() && {
    list_.tasks.reserve(likely_tasks(schedule_));
    add_calls_after(-1);
    for (index_ = 0; index_ < schedule_.graph.kernels.size(); ++index_) {
      const Tiling& tiling = schedule_.tilings[index_].tiling;
      const AxisList order = loop_order(kernel(), tiling.groups_outermost);
      place_streams();
      for_each_piece({Extents(order.size(), 0), kernel().sizes()}, tiling.tile, order, [&](const Box& tile) {
        for (const Stream stream : all_streams) stage(stream, tile);
        for_each_piece(tile, tiling.walk, order, [&](const Box& walk) { add_compute(walk); });
        if (ends_reduction(tile) && !streams_[output_stream].slots.empty()) add_transfers(output_stream);
      });
      add_calls_after(index_);
    }
    return std::move(list_);
  }

 private:
  const Kernel& kernel() const { return schedule_.graph.kernels[index_]; }

  void add_calls_after(int kernel) {
    const std::vector<PlacedCall>& calls = schedule_.graph.calls;
    for (; calls_ < std::ssize(calls) && calls[calls_].after_kernel == kernel; ++calls_)
      add({store_queue,
           index_,
           CallToHost{calls[calls_].opcode},
           {{calls_memory, {calls_, calls_ + 1}, true}}});
  }

  std::optional<Use> awaited_call(const Buffer& buffer) const {
    for (int64_t call = 0; buffer.kind == Buffer::Kind::input && call < calls_; ++call) {
      if (std::ranges::count(schedule_.graph.calls[call].writes, buffer.port) > 0)
        return Use{calls_memory, {call, call + 1}, false};
    }
    return std::nullopt;
  }

  void place_streams() {
    const TilingChoice& choice = schedule_.tilings[index_];
    Intervals busy;
    for (const StreamState& stream : streams_) {
      if (stream.range.size() > 0) busy.push_back(stream.range);
    }

    std::vector<Stream> owners;
    SmallVector<int64_t> slot_bytes;
    size_t first_slots = 0;
    for (const int slot : {0, 1}) {
      first_slots = owners.size();
      for (const Stream stream : all_streams) {
        if (choice.slots[stream] <= slot) continue;
        owners.push_back(stream);
        slot_bytes.push_back(choice.tiling.staging[stream].slot_bytes);
      }
    }
    const SmallVector<int64_t> addresses =
        SlotSpace(schedule_.banks.at(index_), hardware_).place(slot_bytes, first_slots, busy);
    streams_ = {};
    for (size_t slot = 0; slot < owners.size(); ++slot)
      streams_[owners[slot]].slots.push_back(addresses[slot]);

    for (const Stream stream : all_streams) {
      const int buffer = kernel().access[stream].buffer;
      StreamState& state = streams_[stream];
      state.layout = resident_layout(kernel(), stream, schedule_.graph.element_bytes(kernel(), stream));
      if (buffer < 0 || !schedule_.buffers[buffer].on_chip) continue;
      const int64_t address = schedule_.buffers[buffer].address;
      state.layout.origin += address;
      state.range = {address, address + schedule_.graph.buffers[buffer].bytes()};
    }
  }

  // Moves on to the next slot, unless the latest one holds this tile already.
  void stage(Stream stream, const Box& tile) {
    StreamState& state = streams_[stream];
    if (state.slots.empty()) return;
    const Tiling& tiling = schedule_.tilings[index_].tiling;
    Footprint needed = footprint(
        kernel(), stream, tile,
        {schedule_.graph.element_bytes(kernel(), stream), tiling.fill_gaps && stream != output_stream});
    ensure(needed.stripes.bytes() <= tiling.staging[stream].slot_bytes, "a tile is larger than its slot");
    if (state.stripes != needed.stripes) {
      const int64_t address = state.slots[state.tiles++ % state.slots.size()];
      state.range = {address, address + needed.stripes.bytes()};
      state.stripes = std::move(needed.stripes);
      if (stream != output_stream && state.range.size() > 0) add_transfers(stream);
    }
    state.layout = std::move(needed.layout);
    state.layout.origin += state.range.begin;
  }

  void add_transfers(Stream stream) {
    add_transfers(stream, streams_[stream].stripes.value(), streams_[stream].range.begin);
  }

  // A command has two loops; any outside them are unrolled.
  void add_transfers(Stream stream, Stripes stripes, int64_t chip_address) {
    if (stripes.loops.size() > 2) {
      const TransferLoop outer = stripes.loops.back();
      stripes.loops.pop_back();
      for (int64_t pass = 0; pass < outer.count; ++pass, stripes.offset += outer.stride) {
        add_transfers(stream, stripes, chip_address + pass * stripes.bytes());
      }
      return;
    }
    const bool stores = stream == output_stream;
    const int buffer = kernel().access[stream].buffer;
    Uses uses{{banks_memory, {chip_address, chip_address + stripes.bytes()}, !stores}};
    if (const std::optional<Use> use = dram_use(schedule_, buffer, stripes, stores)) uses.push_back(*use);
    if (const std::optional<Use> use = awaited_call(schedule_.graph.buffers[buffer])) uses.push_back(*use);
    add({stores ? store_queue : load_queue, index_,
         Transfer{Target::activations, buffer, -1, std::move(stripes), chip_address}, std::move(uses)});
  }

  bool ends_reduction(const Box& box) const {
    for (size_t axis = 0; axis < box.start.size(); ++axis) {
      const Axis& loop = kernel().axes[axis];
      if (loop.reduces() && box.start[axis] + box.extent[axis] < loop.size) return false;
    }
    return true;
  }

  void add_compute(const Box& box) {
    Compute compute{.box = box, .writes_partial = !ends_reduction(box)};
    for (size_t axis = 0; axis < box.start.size(); ++axis) {
      if (kernel().axes[axis].reduces() && box.start[axis] > 0) compute.reads_partial = true;
    }
    Uses uses;
    for (const Stream stream : all_streams) {
      compute.layouts[stream] = streams_[stream].layout;
      const bool waits_for_last_part = stream != input_stream && compute.writes_partial;
      if (streams_[stream].range.size() == 0 || waits_for_last_part) continue;
      compute.ranges[stream] = streams_[stream].range;
      uses.push_back({banks_memory, streams_[stream].range, stream == output_stream});
    }
    // In a tile that is all padding, the array still reads its slot's first word, and drops it.
    if (const Interval& input = streams_[input_stream].range; input.size() == 0)
      compute.ranges[input_stream] = {input.begin, input.begin + word_bytes};
    Task task{compute_queue, index_, std::move(compute), std::move(uses)};
    constants_.load_for(task);
    add(std::move(task));
    if (index_ >= reserved_until_ && kernel().lane_mode && kernel().has_weights()) reserve_next_weights();
  }

  // Depthwise weights are few bytes but many rows. Passing through the whole ring, they would leave the bus
  // idle, and the next dense kernel would then wait for its weights.
  void reserve_next_weights() {
    const std::vector<Kernel>& kernels = schedule_.graph.kernels;
    int64_t rows = 0;
    for (reserved_until_ = index_;
         reserved_until_ < std::ssize(kernels) && kernels[reserved_until_].lane_mode; ++reserved_until_)
      rows += whole_walk(schedule_.graph, kernels[reserved_until_], hardware_).weight_rows();
    int64_t room = hardware_.weight_rows / 2;
    if (rows <= room || reserved_until_ == std::ssize(kernels) || !kernels[reserved_until_].weights) return;
    const Kernel& next = kernels[reserved_until_];
    const Tiling& tiling = schedule_.tilings[reserved_until_].tiling;
    for_each_piece({Extents(next.axes.size(), 0), tiling.tile}, tiling.walk,
                   loop_order(next, tiling.groups_outermost), [&](const Box& walk) {
                     room -= plan_walk(schedule_.graph, next, walk.extent, hardware_).weight_rows();
                     if (room >= 0) constants_.reserve(index_, reserved_until_, walk);
                   });
  }

  void add(Task task) {
    if (list_.tasks.size() >= max_tasks) {
      refuse(
          "the model needs more than {} commands by layer '{}'; use a smaller input or a board with more "
          "block RAM",
          max_tasks, kernel().name);
    }
    list_.tasks.push_back(std::move(task));
  }

  const Schedule& schedule_;
  const Hardware& hardware_;
  TaskList list_;
  ConstantLoader constants_;
  int index_ = 0, reserved_until_ = 0;
  int64_t calls_ = 0;  // Listed so far.
  std::array<StreamState, 3> streams_;
};

}  // namespace

TaskList list_tasks(const Schedule& schedule, const Hardware& hardware) {
  return TaskLister(schedule, hardware).run();
}

}  // namespace nngen
