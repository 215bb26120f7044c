#include "lower/pack.h"

#include "base/error.h"
#include "base/integers.h"
#include "graph/integer_graph.h"
#include "scheduler/shared_constants.h"
#include "scheduler/walk.h"

namespace nngen {
namespace {

constexpr int stored_bias_bits = NNGEN_BIAS_BITS;

// Offsets into the weights of every position of the axes, the first axis fastest.
Shape weight_offsets(const Kernel& kernel, const Box& box, const AxisList& axes) {
  Shape offsets{0};
  for (const int axis : axes) {
    const size_t inner = offsets.size();
    for (int64_t position = 1; position < box.extent[axis]; ++position) {
      for (size_t index = 0; index < inner; ++index) {
        offsets.push_back(offsets[index] + position * kernel.axes[axis].weight_stride);
      }
    }
  }
  return offsets;
}

int64_t with_offset(int64_t bias, int64_t offset) {
  constexpr int64_t unit = int64_t{1} << NNGEN_SHORT_BIAS_BITS;
  ensure(fits_signed(bias, NNGEN_SHORT_BIAS_BITS), "a bias leaves room for its offset");
  return offset * unit + (bias & (unit - 1));
}

class BlockPacker {
 public:
  BlockPacker(const KernelGraph& graph, const ConstantBlock& block, const Hardware& hardware)
      : kernel_(graph.kernels[block.kernel]),
        box_(block.box),
        hardware_(hardware),
        walk_(plan_walk(graph, kernel_, box_.extent, hardware)),
        wide_input_(graph.element_bytes(kernel_, input_stream) == 2) {}

  Bytes weights() const {
    if (!kernel_.weights) return Bytes(word_bytes, kernel_.common_weight);
    Bytes bytes;
    const Shape taps = weight_offsets(kernel_, box_, walk_.tap_axes);
    for (int64_t group = 0; group < walk_.groups; ++group) {
      const int16_t* first = kernel_.weights->data.data() + start_of(group, &Axis::weight_stride);
      for (int pass = kernel_.weight_bytes; pass-- > 0;) {
        for (const int64_t tap : taps) {
          for (int64_t vector = 0; vector < walk_.depth_vectors; ++vector)
            append_rows(bytes, first + tap, group, vector, pass);
        }
      }
    }
    return by_port(kernel_.weight_levels.empty() ? std::move(bytes) : as_indices(bytes));
  }

  Bytes channels() const {
    Bytes bytes;
    const Axis& lanes = kernel_.axes[lane_axis];
    const Shape terms = wide_input_ && kernel_.weights ? whole_reduction() : Shape{};
    for (int64_t group = 0; group < (kernel_.has_channels() ? walk_.groups : 1); ++group) {
      for (int64_t lane = 0; lane < walk_.slices * hardware_.lanes; ++lane) {
        const int64_t used = std::min(lane, size_of_group(group) - 1);
        const int64_t index = start_of(group, &Axis::channel_stride) + used * lanes.channel_stride;
        ChannelScale channel = kernel_.epilogue.channels.at(index);
        // The low byte of a 16-bit input enters the array less 128.
        if (wide_input_)
          channel.bias +=
              128 * weight_sum(terms, start_of(group, &Axis::weight_stride) + used * lanes.weight_stride);
        if (!kernel_.weight_offsets.empty())
          channel.bias = with_offset(channel.bias, kernel_.weight_offsets[index]);
        append_channel(bytes, channel);
      }
    }
    return bytes;
  }

 private:
  int64_t size_of_group(int64_t group) const {
    return group + 1 == walk_.groups ? walk_.last_group_size : walk_.group_size;
  }

  int64_t start_of(int64_t group, int64_t Axis::*stride) const {
    int64_t start = group * (walk_.group_axis == lane_axis ? walk_.group_size : 1) *
                    kernel_.axes[walk_.group_axis].*stride;
    for (size_t axis = 0; axis < kernel_.axes.size(); ++axis)
      start += box_.start[axis] * kernel_.axes[axis].*stride;
    return start;
  }

  // The places that no weight takes get the first level: they meet zeros, or give results that are dropped.
  Bytes as_indices(const Bytes& bytes) const {
    std::array<uint8_t, 256> indices{};
    for (size_t index = 0; index < kernel_.weight_levels.size(); ++index)
      indices[kernel_.weight_levels[index] & UINT8_MAX] = index;
    const int bits = stored_weight_bits(kernel_, hardware_);
    Bytes packed(bytes.size() * bits / 8);
    for (size_t place = 0; place < bytes.size(); ++place)
      packed[place * bits / 8] |= indices[bytes[place]] << (place * bits % 8);
    return packed;
  }

  // The first half of every row for the first master, and then the second halves.
  Bytes by_port(Bytes rows) const {
    if (hardware_.axi_ports == 1 || weight_target(kernel_) == Target::lane_weights) return rows;
    const int64_t half = stored_row_bytes(kernel_, hardware_) / 2, count = std::ssize(rows) / half / 2;
    Bytes halves(rows.size());
    for (int64_t index = 0; index < 2 * count; ++index)
      std::copy_n(&rows[index * half], half, &halves[(index % 2 * count + index / 2) * half]);
    return halves;
  }

  // One row, or a word for each slice of a stack.
  void append_rows(Bytes& bytes, const int16_t* weights, int64_t group, int64_t vector, int pass) const {
    const size_t end = bytes.size() + stored_row_bytes(kernel_, hardware_);
    for (int64_t slice = 0; slice < walk_.stack; ++slice)
      append_row(bytes, weights + slice * kernel_.axes.back().weight_stride, group, vector, pass);
    if (kernel_.stacks()) bytes.resize(end);
  }

  void append_row(Bytes& bytes, const int16_t* weights, int64_t group, int64_t vector, int pass) const {
    const int64_t lanes = hardware_.lanes;
    const int64_t inputs = std::min(lanes, box_.extent[depth_axis] - vector * lanes);
    const size_t row = bytes.size();
    bytes.resize(row + (kernel_.lane_mode ? word_bytes : hardware_.weight_row_bytes()));
    const int16_t* offsets = kernel_.weight_offsets.empty()
                                 ? nullptr
                                 : &kernel_.weight_offsets[start_of(group, &Axis::channel_stride)];
    for (int64_t output = 0; output < size_of_group(group); ++output) {
      const int offset = offsets ? offsets[output * kernel_.axes[lane_axis].channel_stride] : 0;
      const int16_t* own = weights + output * kernel_.axes[lane_axis].weight_stride;
      uint8_t* cell = &bytes[row + output / lanes * lanes * lanes + output % lanes];
      int lowest = 0;
      for (int64_t input = 0; input < inputs; ++input) {
        const WeightBytes weight(own[(vector * lanes + input) * kernel_.axes[depth_axis].weight_stride] -
                                 offset);
        lowest += !weight.is_legal();
        cell[input * lanes] = static_cast<uint8_t>(pass == 1 ? weight.high : weight.low);
      }
      ensure(lowest < dsp_chain_length(hardware_.dsp_kind), "no weights can overflow a packed DSP chain");
    }
    // A lane-mode word is written to every cell, and narrow cells each see a different part of it.
    for (int64_t byte = lanes; kernel_.lane_mode && byte < word_bytes; ++byte)
      bytes[row + byte] = bytes[row + byte - lanes];
  }

  Shape whole_reduction() const {
    Box whole;
    AxisList axes;
    for (int axis = 0; axis < kernel_.axes.size(); ++axis) {
      whole.extent.push_back(kernel_.axes[axis].size);
      if (kernel_.axes[axis].reduces()) axes.push_back(axis);
    }
    return weight_offsets(kernel_, whole, axes);
  }

  int64_t weight_sum(const Shape& terms, int64_t first) const {
    int64_t sum = kernel_.has_weights() ? 0 : kernel_.common_weight;
    for (const int64_t term : terms) sum += kernel_.weights->data[first + term];
    for (const Axis& axis : kernel_.axes) {
      if (!kernel_.has_weights() && axis.reduces()) sum *= axis.size;
    }
    return sum;
  }

  static void append_channel(Bytes& bytes, const ChannelScale& channel) {
    ensure(fits_signed(channel.bias, stored_bias_bits) && fits_signed(channel.multiplier, multiplier_bits) &&
               channel.shift >= 0 && channel.shift <= max_channel_shift,
           "a channel's scale does not fit its fields");
    append_little_endian(bytes, channel.bias, stored_bias_bits / 8);
    append_little_endian(
        bytes, (channel.multiplier & ((1 << multiplier_bits) - 1)) | channel.shift << multiplier_bits, 3);
  }

  const Kernel& kernel_;
  const Box& box_;
  const Hardware& hardware_;
  const Walk walk_;
  const bool wide_input_;
};

// One segment a word, since every lane's copy takes one segment a cycle.
Bytes pack_table(const Table& table) {
  Bytes bytes;
  for (const Table::Segment& segment : table.segments) {
    append_little_endian(bytes, segment.base, 2);
    append_little_endian(bytes, segment.slope, 4);
    bytes.resize(round_up(static_cast<int64_t>(bytes.size()), word_bytes));
  }
  return bytes;
}

}  // namespace

void append_little_endian(Bytes& bytes, uint64_t value, int count) {
  for (int byte = 0; byte < count; ++byte) bytes.push_back(static_cast<uint8_t>(value >> (8 * byte)));
}

Bytes pack_block(const KernelGraph& graph, const ConstantBlock& block, const Hardware& hardware) {
  if (block.target == Target::table) return pack_table(graph.kernels[block.kernel].epilogue.table.value());
  if (block.target == Target::levels) {
    Bytes levels(word_bytes);
    std::ranges::copy(graph.kernels[block.kernel].weight_levels, levels.begin());
    return levels;
  }
  const BlockPacker packer(graph, block, hardware);
  return block.target == Target::channels ? packer.channels() : packer.weights();
}

}  // namespace nngen
