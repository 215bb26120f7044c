#include "scheduler/cost.h"

#include "base/integers.h"

namespace nngen {
namespace {

constexpr double round_trip_cycles =
    90;  // From a token to a transfer's first byte, or from its last to a token.
constexpr double command_bus_cycles = 20;  // To fetch a walk's commands.
constexpr double friction = 0.05;          // Array and bus never overlap perfectly.
constexpr double traffic_weight =
    0.02;  // Bus time that seems free here is taken from the next kernel's weights.

double estimate_cycles(const Tiling& tiling, const std::array<int, 3>& slots) {
  const double commands = command_bus_cycles * static_cast<double>(tiling.walks);
  double bus = tiling.weight_cycles * tiling.weight_bus_share + commands;
  double reads = tiling.weight_cycles + commands;
  double array = tiling.compute_cycles + tiling.exposed_weight_cycles;
  std::array<double, 2> queues{};  // Loads, stores.
  double ends = 0;                 // The first loads and the last store have nothing to hide behind.
  for (const Stream stream : all_streams) {
    if (slots[stream] == 0) continue;
    const Staging& staging = tiling.staging[stream];
    const auto transfers = static_cast<double>(staging.transfers);
    const double alone = transfers * staging.fill * staging.each.alone;
    bus += transfers * staging.fill * staging.each.bus;
    reads += transfers * staging.fill * staging.each.read_beats;
    queues[stream == output_stream ? 1 : 0] += std::max(alone, transfers * round_trip_cycles);
    ends += staging.each.alone + round_trip_cycles;
    if (slots[stream] == 1) array += (transfers - 1) * (staging.each.alone + round_trip_cycles);
  }
  // With two slots, a tile's transfer begins only when the array leaves the tile two before.
  const double paced = (array + std::max(queues[0], queues[1]) + round_trip_cycles * tiling.tiles) / 2;
  bus = std::max(bus, reads);
  const double transfers = std::max({bus, queues[0], queues[1]});
  const double after_weights = tiling.late_weight_cycles + array * tiling.share_after_weights;
  return std::max({array + ends, paced, after_weights, transfers + (ends > 0 ? array / tiling.tiles : 0)}) +
         traffic_weight * bus + friction * std::min(array, transfers);
}

// Each access to a bank that the array is reading costs it a cycle.
double staged_words(const Tiling& tiling, const std::array<int, 3>& slots) {
  double words = 0;
  for (const Stream stream : all_streams) {
    const Staging& staging = tiling.staging[stream];
    if (slots[stream] > 0)
      words += staging.fill * staging.transfers * ceil_div(staging.slot_bytes, word_bytes);
  }
  return words;
}

double resident_clashes(const Residents& residents, const Hardware& hardware) {
  const auto banks = [&](const Interval& range) {
    return Interval{range.begin / hardware.bank_bytes(), ceil_div(range.end, hardware.bank_bytes())};
  };
  const std::optional<Interval>& input = residents[input_stream];
  double clashes = 0;
  for (const Stream stream : {operand_stream, output_stream}) {
    const std::optional<Interval>& other = residents[stream];
    if (input && other && banks(*input).overlaps(banks(*other))) {
      clashes += static_cast<double>(std::min(other->size(), hardware.bank_bytes())) / hardware.lanes;
    }
  }
  return clashes;
}

}  // namespace

const std::vector<TilingMenu::Entry>& TilingMenu::ranking(std::array<bool, 3> resident) {
  const auto [found, is_new] = rankings_.try_emplace(resident);
  std::vector<Entry>& entries = found->second;
  if (!is_new) return entries;
  for (int most_slots = overlap_ ? 2 : 1; most_slots > 0; --most_slots) {
    for (int index = 0; index < tilings_.size(); ++index) {
      Entry entry{.order = static_cast<int>(entries.size()), .tiling = index};
      for (const Stream stream : all_streams) {
        const Staging& staging = tilings_[index].staging[stream];
        if (!resident[stream] && staging.slot_bytes > 0)
          entry.slots[stream] = std::min<int64_t>(most_slots, staging.transfers);
        entry.bytes += entry.slots[stream] * staging.slot_bytes;
      }
      entry.cycles = estimate_cycles(tilings_[index], entry.slots);
      entries.push_back(entry);
    }
  }
  std::ranges::sort(entries, {}, &Entry::cycles);
  return entries;
}

double TilingMenu::least_cycles(std::array<bool, 3> resident) {
  return tilings_.empty() ? TilingChoice().cycles : ranking(resident).front().cycles;
}

TilingChoice TilingMenu::choose(const Residents& residents, const SlotSpace& space,
                                const Hardware& hardware) {
  TilingChoice best;
  const Entry* chosen = nullptr;
  SmallVector<int64_t> slot_bytes;
  for (const Entry& entry :
       ranking({residents[0].has_value(), residents[1].has_value(), residents[2].has_value()})) {
    if (entry.cycles > best.cycles) break;
    if (entry.bytes > space.free_bytes()) continue;
    const Tiling& tiling = tilings_[entry.tiling];
    slot_bytes.clear();
    for (const Stream stream : all_streams)
      slot_bytes.insert(slot_bytes.end(), entry.slots[stream], tiling.staging[stream].slot_bytes);
    const SlotFit fit = space.fit(slot_bytes);
    if (fit == SlotFit::no) continue;
    const double cycles =
        entry.cycles + (fit == SlotFit::sharing_banks ? staged_words(tiling, entry.slots) : 0);
    if (chosen != nullptr && std::pair(cycles, entry.order) > std::pair(best.cycles, chosen->order)) continue;
    best.cycles = cycles;
    chosen = &entry;
  }
  if (chosen == nullptr) return best;
  return {tilings_[chosen->tiling], chosen->slots, best.cycles + resident_clashes(residents, hardware)};
}

}  // namespace nngen
