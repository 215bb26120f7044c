#include "scheduler/tiling.h"

#include <set>

#include "base/integers.h"

namespace nngen {
namespace {

using Role = Axis::Role;

// Extents that cut `size` into nearly equal pieces, multiples of `grain`, from the whole down to one grain.
Extents even_extents(int64_t size, int64_t grain) {
  Extents extents;
  for (int64_t pieces = 1; extents.empty() || extents.back() > grain; pieces += ceil_div(pieces, 3)) {
    const int64_t extent = std::min(size, round_up(ceil_div(size, pieces), grain));
    if (extents.empty() || extent < extents.back()) extents.push_back(extent);
  }
  return extents;
}

class TilingLister {
 public:
  TilingLister(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware,
               const DramTiming& dram)
      : graph_(graph),
        kernel_(kernel),
        hardware_(hardware),
        dram_(dram),
        width_(group_width(kernel, hardware)),
        whole_(kernel.sizes()) {}

  std::vector<Tiling> whole_sums() && {
    for (const Extents& tile : result_tiles()) consider(tile);
    return std::move(tilings_);
  }

  std::vector<Tiling> split_sums() && {
    AxisList reductions = axes_with(Role::tap);
    reductions.push_back(depth_axis);
    for (const Extents& tile : result_tiles()) {
      if (plan_walk(graph_, kernel_, tile, hardware_).results() > hardware_.partial_sums) continue;
      for (const Extents& split : cuts(tile, reductions)) {
        if (split != tile) consider(split);
      }
    }
    return std::move(tilings_);
  }

 private:
  AxisList axes_with(Role role) const {
    AxisList axes;
    for (int axis = 0; axis < whole_.size(); ++axis) {
      if (kernel_.axes[axis].role == role && whole_[axis] > 1) axes.push_back(axis);
    }
    return axes;
  }

  int64_t grain(int axis) const {
    return axis == lane_axis ? width_ : axis == depth_axis ? hardware_.lanes : 1;
  }

  // Shrinks the axes one after the other, so that what is left of the tile stays contiguous.
  std::vector<Extents> cuts(Extents tile, const AxisList& axes) const {
    std::vector<Extents> tiles{tile};
    for (const int axis : axes) {
      for (const int64_t extent : even_extents(tile[axis], grain(axis))) {
        tile[axis] = extent;
        if (tile != tiles.back()) tiles.push_back(tile);
      }
    }
    return tiles;
  }

  int64_t input_step(const Axis& axis) const {
    return std::abs(axis.stride[input_stream] + axis.track[0] * kernel_.tracks[0].stride +
                    axis.track[1] * kernel_.tracks[1].stride);
  }

  std::set<Extents> result_tiles() const {
    constexpr int64_t narrowest_strip = 8;
    const AxisList pixels = axes_with(Role::pixel);
    // Where the input lies in another order than the output, its stripes may matter more.
    AxisList by_input = pixels;
    if (kernel_.lane_mode && !kernel_.has_weights())
      std::ranges::stable_sort(by_input, std::greater(),
                               [&](int axis) { return input_step(kernel_.axes[axis]); });
    std::set<Extents> tiles;
    for (Extents tile : cuts(whole_, {select_axis, lane_axis})) {
      for (Extents& cut : by_input == pixels ? std::vector<Extents>() : cuts(tile, by_input))
        tiles.insert(std::move(cut));
      // Strips of columns keep a window's overlap small when whole rows are too long.
      const bool strips = pixels.size() > 1 && kernel_.axes[pixels.back()].track[0] != 0;
      while (true) {
        for (Extents& cut : cuts(tile, pixels)) tiles.insert(std::move(cut));
        if (!strips || tile[pixels.back()] < 2 * narrowest_strip) break;
        tile[pixels.back()] = ceil_div(tile[pixels.back()], 2);
      }
    }
    return tiles;
  }

  // The largest command inside a tile. Its constants take a share of their rings, so that loads run ahead.
  // In lane mode the shares are smaller, since the next kernel's weights come meanwhile.
  Extents walk_within(const Extents& tile) const {
    Extents extent = tile;
    if (tile[lane_axis] > width_) extent[select_axis] = 1;
    const Walk walk = plan_walk(graph_, kernel_, extent, hardware_);
    for (size_t level = pixel_levels; level < walk.pixel_axes.size(); ++level)
      extent[walk.pixel_axes[level]] = 1;
    int64_t groups = walk.groups;
    if (walk.group_rows > 0)
      groups = std::min(groups, hardware_.weight_rows / (kernel_.lane_mode ? 4 : 3) / walk.group_rows);
    if (walk.group_entries > 0)
      groups = std::min(groups, channel_entries / (kernel_.lane_mode ? 3 : 2) / walk.group_entries);
    groups = ceil_div(walk.groups, ceil_div(walk.groups, std::max<int64_t>(groups, 1)));
    extent[walk.group_axis] = std::min(extent[walk.group_axis], groups * grain(walk.group_axis));
    return extent;
  }

  bool splits_reduction(const Extents& tile) const {
    for (size_t axis = 0; axis < tile.size(); ++axis) {
      if (kernel_.axes[axis].reduces() && tile[axis] < whole_[axis]) return true;
    }
    return false;
  }

  bool fits_fields(const Extents& tile, const Walk& walk) const {
    constexpr int64_t most_taps = 1 << 20;  // Their sum stays within the array's accumulators.
    const Box box{Extents(tile.size(), 0), tile};
    return std::ranges::max(tile) <= max_loop_count && walk.tap_axes.size() <= tap_levels &&
           walk.taps <= most_taps && walk.weight_rows() <= hardware_.weight_rows &&
           track_range(kernel_, 0, box).padded_count < max_loop_count &&
           track_range(kernel_, 1, box).padded_count < max_loop_count;
  }

  void consider(const Extents& tile) {
    Tiling tiling{tile, walk_within(tile)};
    const Walk walk = plan_walk(graph_, kernel_, tiling.walk, hardware_);
    if (!fits_fields(tile, walk) || (splits_reduction(tile) && tiling.walk != tile)) return;
    count_compute(tiling, walk);
    for (const Stream stream : all_streams) measure_slot(tiling, stream);
    add_both_orders(tiling, walk);
    const std::array<Staging, 3> exact = tiling.staging;
    tiling.fill_gaps = true;
    for (const Stream stream : {input_stream, operand_stream}) measure_slot(tiling, stream);
    const auto quicker = [&](Stream stream) {
      return tiling.staging[stream].each.alone < exact[stream].each.alone;
    };
    if (quicker(input_stream) || quicker(operand_stream)) add_both_orders(tiling, walk);
  }

  int64_t pieces(const Tiling& tiling, int axis) const { return ceil_div(whole_[axis], tiling.tile[axis]); }

  void count_compute(Tiling& tiling, const Walk& walk) const {
    double full_walks = 1;
    tiling.tiles = tiling.walks = 1;
    for (int axis = 0; axis < whole_.size(); ++axis) {
      const int64_t rest = whole_[axis] % tiling.tile[axis];
      tiling.tiles *= pieces(tiling, axis);
      tiling.walks *= whole_[axis] / tiling.tile[axis] * ceil_div(tiling.tile[axis], tiling.walk[axis]) +
                      ceil_div(rest, tiling.walk[axis]);
      full_walks *= static_cast<double>(ceil_div(whole_[axis], grain(axis))) /
                    static_cast<double>(ceil_div(tiling.walk[axis], grain(axis)));
    }
    tiling.compute_cycles = full_walks * static_cast<double>(walk.cycles() - command_cycles) +
                            static_cast<double>(tiling.walks * command_cycles);
  }

  void measure_slot(Tiling& tiling, Stream stream) const {
    if (!kernel_.uses(stream)) return;
    Staging& staging = tiling.staging[stream];
    Box second{Extents(whole_.size(), 0),
               tiling.tile};  // Its alignment is typical, as the first tile's is not.
    staging.fill = 1;
    for (int axis = 0; axis < whole_.size(); ++axis) {
      if (pieces(tiling, axis) == 1 || !kernel_.axes[axis].moves(stream)) continue;
      second.start[axis] = tiling.tile[axis];
      staging.fill *=
          static_cast<double>(whole_[axis]) / static_cast<double>(pieces(tiling, axis) * tiling.tile[axis]);
    }
    const Stripes stripes =
        footprint(kernel_, stream, second, {graph_.element_bytes(kernel_, stream), tiling.fill_gaps, true})
            .stripes;
    staging.slot_bytes = stripes.bytes();
    if (stream == output_stream && kernel_.stores_ahead) return;
    staging.each = transfer_time(stripes, stream == output_stream, hardware_, dram_);
  }

  // How often something changes that depends on the chosen axes only.
  template <typename Depends>
  int64_t changes(const Tiling& tiling, const AxisList& order, Depends depends) const {
    int64_t tiles = 1;
    int64_t count = 1;
    for (const int axis : order) {
      tiles *= pieces(tiling, axis);
      if (pieces(tiling, axis) > 1 && depends(kernel_.axes[axis])) count = tiles;
    }
    return count;
  }

  void count_weights(Tiling& tiling, const Walk& walk) const {
    const auto groups_of = [&](const Extents& extent) {
      return extent[select_axis] * ceil_div(extent[lane_axis], width_);
    };
    const int64_t kept_rows = groups_of(tiling.groups_outermost ? tiling.tile : whole_) * group_rows_;
    int64_t passes = 1;
    for (const int axis : axes_with(Role::pixel)) {
      if (kept_rows > hardware_.weight_rows) passes *= ceil_div(whole_[axis], tiling.walk[axis]);
    }
    const int64_t row_bytes =
        std::max<int64_t>(stored_row_bytes(kernel_, hardware_) / hardware_.axi_ports, word_bytes);
    const Stripes weights{0, groups_of(whole_) * group_rows_ * row_bytes * passes};
    const TransferTime time = transfer_time(weights, false, hardware_, dram_, hardware_.axi_ports);
    tiling.weight_cycles = time.alone;
    tiling.weight_bus_share = time.alone > 0 ? time.bus / time.alone : 1;
    const double rows = static_cast<double>(std::max<int64_t>(groups_of(whole_) * group_rows_ * passes, 1));
    tiling.late_weight_cycles = time.alone * std::max(0.0, 1 - hardware_.weight_rows / 3.0 / rows);
    double pixel_tiles = 1;
    for (const int axis : axes_with(Role::pixel)) pixel_tiles *= static_cast<double>(pieces(tiling, axis));
    const bool first_tile_loads_all = passes == 1 && !tiling.groups_outermost;
    tiling.share_after_weights =
        (first_tile_loads_all ? 1 - 1 / pixel_tiles : 0) + 1 / static_cast<double>(tiling.walks);
    const double shortage =
        2 - static_cast<double>(hardware_.weight_rows) / static_cast<double>(walk.weight_rows());
    tiling.exposed_weight_cycles = std::max(shortage, 0.0) * tiling.weight_cycles;
  }

  void add_both_orders(Tiling tiling, const Walk& walk) {
    const int64_t group_tiles = pieces(tiling, lane_axis) * pieces(tiling, select_axis);
    for (const bool groups_outermost : {false, true}) {
      if (groups_outermost && (group_tiles == 1 || group_tiles == tiling.tiles)) continue;
      tiling.groups_outermost = groups_outermost;
      const AxisList& order = orders_[groups_outermost ? 1 : 0];
      for (const Stream stream : all_streams) {
        tiling.staging[stream].transfers =
            changes(tiling, order, [&](const Axis& axis) { return axis.moves(stream); });
      }
      count_weights(tiling, walk);
      tilings_.push_back(tiling);
    }
  }

  const KernelGraph& graph_;
  const Kernel& kernel_;
  const Hardware& hardware_;
  const DramTiming& dram_;
  const int64_t width_;
  const std::array<AxisList, 2> orders_{loop_order(kernel_, false), loop_order(kernel_, true)};
  Extents whole_;
  const int64_t group_rows_ = plan_walk(graph_, kernel_, whole_, hardware_).group_rows;
  std::vector<Tiling> tilings_;
};

}  // namespace

AxisList loop_order(const Kernel& kernel, bool groups_outermost) {
  AxisList order(kernel.axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int axis) {
    return std::pair(kernel.axes[axis].reduces() ? 3 : axis > lane_axis ? 1 : groups_outermost ? 0 : 2, axis);
  });
  return order;
}

std::vector<Tiling> list_tilings(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware,
                                 const DramTiming& dram, Sums sums) {
  TilingLister lister(graph, kernel, hardware, dram);
  return sums == Sums::whole ? std::move(lister).whole_sums() : std::move(lister).split_sums();
}

}  // namespace nngen
