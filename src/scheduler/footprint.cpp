#include "scheduler/footprint.h"

#include <numeric>

#include "base/integers.h"

namespace nngen {
namespace {

constexpr int64_t longest_filled_gap = 64;

// An axis or a track, as one dimension of a tile.
struct TileDimension {
  int64_t first, count, stride;
  int64_t chip_stride = 0;
};

using TileDimensions = SmallVector<TileDimension, 12>;

TileDimensions tile_dimensions(const Kernel& kernel, Stream stream, const Box& box,
                               const FootprintOptions& options) {
  TileDimensions dimensions;
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    dimensions.push_back(
        {box.start[axis], box.extent[axis], kernel.axes[axis].stride[stream] * options.element_bytes});
  }
  for (int track = 0; stream == input_stream && track < 2; ++track) {
    const TrackRange range = track_range(kernel, track, box);
    const int64_t count =
        options.largest ? std::min(range.padded_count, kernel.tracks[track].size) : range.count;
    dimensions.push_back({range.first, count, kernel.tracks[track].stride * options.element_bytes});
  }
  return dimensions;
}

// Appends a dimension, in order of rising stride, and returns its stride on chip.
int64_t append_dimension(Stripes& stripes, int64_t count, int64_t stride, bool fill_gaps) {
  const int64_t gap = stride - stripes.length;
  if (stripes.loops.empty() && gap >= 0 && gap <= (fill_gaps ? longest_filled_gap : 0)) {
    stripes.length += (count - 1) * stride;
    return stride;
  }
  const int64_t chip_stride = stripes.bytes();
  TransferLoop* inner = stripes.loops.empty() ? nullptr : &stripes.loops.back();
  if (inner != nullptr && inner->count * inner->stride == stride && inner->count * count <= max_loop_count) {
    inner->count *= count;
  } else {
    stripes.loops.push_back({count, stride});
  }
  return chip_stride;
}

ChipLayout layout_of(const Kernel& kernel, int64_t origin, const TileDimensions& dimensions) {
  ChipLayout layout{origin, Extents(kernel.axes.size())};
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis)
    layout.strides[axis] = dimensions[axis].chip_stride;
  for (size_t track = 0; kernel.axes.size() + track < dimensions.size(); ++track) {
    const int64_t stride = dimensions[kernel.axes.size() + track].chip_stride;
    layout.origin += kernel.tracks[track].origin * stride;
    for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
      layout.strides[axis] += kernel.axes[axis].track[track] * stride;
    }
  }
  return layout;
}

// The mean number of aligned blocks that a stripe touches, if its start is a multiple of `alignment`.
double blocks_touched(int64_t length, int64_t alignment, int64_t block) {
  const int64_t grain = std::gcd(alignment, block);
  return 1 + static_cast<double>((ceil_div(length, grain) - 1) * grain) / static_cast<double>(block);
}

}  // namespace

TrackRange track_range(const Kernel& kernel, int track, const Box& box) {
  TrackRange range{kernel.tracks[track].origin, 1};
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    range.padded_first += box.start[axis] * kernel.axes[axis].track[track];
    range.padded_count += (box.extent[axis] - 1) * kernel.axes[axis].track[track];
  }
  const int64_t size = kernel.tracks[track].size;
  range.first = std::clamp<int64_t>(range.padded_first, 0, size);
  range.count = std::clamp<int64_t>(range.padded_first + range.padded_count, 0, size) - range.first;
  return range;
}

int64_t Stripes::count() const {
  int64_t total = 1;
  for (const TransferLoop& loop : loops) total *= loop.count;
  return total;
}

int64_t Stripes::end() const {
  int64_t last = offset + length;
  for (const TransferLoop& loop : loops) last += (loop.count - 1) * loop.stride;
  return last;
}

int64_t ChipLayout::address(const Extents& position) const {
  return std::inner_product(position.begin(), position.end(), strides.begin(), origin);
}

Footprint footprint(const Kernel& kernel, Stream stream, const Box& box, const FootprintOptions& options) {
  TileDimensions dimensions = tile_dimensions(kernel, stream, box, options);
  SmallVector<TileDimension*, 12> by_stride;
  for (TileDimension& dimension : dimensions) {
    if (dimension.count == 0) return {{}, {0, Extents(kernel.axes.size())}};  // Nothing but padding.
    if (dimension.stride != 0) by_stride.push_back(&dimension);
  }
  std::ranges::sort(by_stride, {}, [](const TileDimension* d) { return std::pair(std::abs(d->stride), d); });

  Stripes stripes{kernel.access[stream].offset * options.element_bytes, options.element_bytes};
  int64_t origin = 0;
  for (TileDimension* dimension : by_stride) {
    const bool backwards = dimension->stride < 0;
    const int64_t lowest = backwards ? dimension->first + dimension->count - 1 : dimension->first;
    stripes.offset += lowest * dimension->stride;
    if (dimension->count == 1) continue;
    const int64_t stride =
        append_dimension(stripes, dimension->count, std::abs(dimension->stride), options.fill_gaps);
    dimension->chip_stride = backwards ? -stride : stride;
    origin -= lowest * dimension->chip_stride;
  }
  // A folded depth axis moves along its track even when the tile holds one element of it.
  if (stream == input_stream && kernel.axes[depth_axis].track[0] != 0 &&
      dimensions[kernel.axes.size()].count == 1) {
    dimensions[kernel.axes.size()].chip_stride = options.element_bytes;
    origin -= dimensions[kernel.axes.size()].first * options.element_bytes;
  }
  return {std::move(stripes), layout_of(kernel, origin, dimensions)};
}

ChipLayout resident_layout(const Kernel& kernel, Stream stream, int element_bytes) {
  const Box first{Extents(kernel.axes.size(), 0), Extents(kernel.axes.size(), 1)};
  TileDimensions dimensions = tile_dimensions(kernel, stream, first, {element_bytes});
  for (TileDimension& dimension : dimensions) dimension.chip_stride = dimension.stride;
  return layout_of(kernel, kernel.access[stream].offset * element_bytes, dimensions);
}

TransferTime transfer_time(const Stripes& stripes, bool is_write, const Hardware& hardware,
                           const DramTiming& dram, int ports) {
  constexpr double port_cycles_per_burst = 3;
  constexpr double read_turnaround = 3;
  constexpr double write_turnaround = 14;  // A burst's data comes from the banks after its address has gone.
  if (stripes.length == 0) return {};
  int64_t alignment = stripes.offset;
  for (const TransferLoop& loop : stripes.loops) alignment = std::gcd(alignment, loop.stride);
  const int64_t beat_bytes = hardware.axi_width / 8;
  const auto total = [&](int64_t block) {
    return static_cast<double>(stripes.count()) * blocks_touched(stripes.length, alignment, block);
  };
  const double beats = total(beat_bytes);
  const double bursts = total(beat_bytes * max_burst_beats);
  const double paid_bytes = total(dram.line_bytes) * dram.line_bytes;
  const double bus = ports * paid_bytes / dram.total_bytes_per_cycle(hardware.axi_ports);
  const double latency =
      is_write ? dram.write_latency + write_turnaround : dram.read_latency + read_turnaround;
  const double in_flight = std::min(dram.bursts_in_flight, max_outstanding_bursts);
  return {bus,
          std::max({bus, paid_bytes / dram.bytes_per_cycle, beats, bursts * port_cycles_per_burst,
                    (bursts * latency + beats) / in_flight}),
          is_write ? 0 : beats};
}

}  // namespace nngen
