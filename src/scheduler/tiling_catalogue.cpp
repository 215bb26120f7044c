#include "scheduler/tiling_catalogue.h"

#include <bit>

namespace nngen {
namespace {

// All that `list_tilings` reads, but for the partial sums.
Shape tiling_key(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware) {
  Shape key{hardware.lanes,
            kernel.lane_mode ? 0 : hardware.outputs,
            hardware.weight_rows,
            hardware.axi_width,
            kernel.lane_mode,
            group_width(kernel, hardware),
            kernel.has_weights(),
            kernel.has_channels(),
            kernel.weight_bytes,
            hardware.pixels,
            kernel.skips_pauses,
            kernel.stores_ahead,
            kernel.pairs_slices,
            hardware.axi_ports,
            stored_row_bytes(kernel, hardware)};
  key.reserve(128);
  for (const Stream stream : all_streams)
    key.insert(key.end(),
               {kernel.uses(stream), kernel.access[stream].offset, graph.element_bytes(kernel, stream)});
  for (const Track& track : kernel.tracks) key.insert(key.end(), {track.size, track.stride, track.origin});
  for (const Axis& axis : kernel.axes) {
    key.insert(key.end(), {static_cast<int64_t>(axis.role), axis.size, axis.track[0], axis.track[1]});
    key.insert(key.end(), axis.stride.begin(), axis.stride.end());
  }
  return key;
}

int64_t least_roomy_bytes(const std::vector<Tiling>& tilings) {
  int64_t least = INT64_MAX;
  for (const Tiling& tiling : tilings) {
    if (tiling.exposed_weight_cycles == 0)
      least = std::min(least, 8 * tiling.staging[input_stream].slot_bytes);
  }
  return least;
}

}  // namespace

TilingMenu& TilingCatalogue::menu(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware,
                                  double weight_share) {
  Shape key = tiling_key(graph, kernel, hardware);
  key.push_back(std::bit_cast<int64_t>(weight_share));
  const auto listed = [&](Sums sums) {
    std::vector<Tiling> tilings = list_tilings(graph, kernel, hardware, dram_, sums);
    for (Tiling& tiling : tilings) {
      tiling.weight_cycles *= weight_share;
      tiling.late_weight_cycles *= weight_share;
      tiling.exposed_weight_cycles *= weight_share;
    }
    return tilings;
  };
  auto found = menus_.find(key);
  if (found == menus_.end()) {
    std::vector<Tiling> tilings = listed(Sums::whole);
    const int64_t roomy_bytes = least_roomy_bytes(tilings);
    found = menus_.emplace(std::move(key), Menus{{std::move(tilings), overlap_}, roomy_bytes}).first;
  }
  Menus& menus = found->second;
  if (hardware.activation_bytes() >= menus.roomy_bytes) return menus.whole;
  if (!menus.with_splits.contains(hardware.partial_sums)) {
    std::vector<Tiling> tilings = menus.whole.tilings();
    std::ranges::move(listed(Sums::split), std::back_inserter(tilings));
    menus.with_splits.try_emplace(hardware.partial_sums, std::move(tilings), overlap_);
  }
  return menus.with_splits.at(hardware.partial_sums);
}

}  // namespace nngen
