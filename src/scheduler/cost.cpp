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
  double bus = tiling.weight_cycles + command_bus_cycles * static_cast<double>(tiling.walks);
  double array = tiling.compute_cycles + tiling.exposed_weight_cycles;
  std::array<double, 2> queues{};  // Loads, stores.
  double ends = 0;                 // The first loads and the last store have nothing to hide behind.
  for (const Stream stream : all_streams) {
    if (slots[stream] == 0) continue;
    const Staging& staging = tiling.staging[stream];
    const auto transfers = static_cast<double>(staging.transfers);
    const double alone = transfers * staging.fill * staging.each.alone;
    bus += transfers * staging.fill * staging.each.bus;
    queues[stream == output_stream ? 1 : 0] += std::max(alone, transfers * round_trip_cycles);
    ends += staging.each.alone + round_trip_cycles;
    if (slots[stream] == 1) array += (transfers - 1) * (staging.each.alone + round_trip_cycles);
  }
  // With two slots, a tile's transfer begins only when the array leaves the tile two before.
  const double paced = (array + std::max(queues[0], queues[1]) + round_trip_cycles * tiling.tiles) / 2;
  const double transfers = std::max({bus, queues[0], queues[1]});
  return std::max({array + ends, paced, transfers + array / tiling.tiles}) + traffic_weight * bus +
         friction * std::min(array, transfers);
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

TilingChoice choose_tiling(const std::vector<Tiling>& tilings, const Residents& residents,
                           const SlotSpace& space, const Hardware& hardware, bool overlap) {
  TilingChoice best;
  const Tiling* best_tiling = nullptr;
  std::vector<int64_t> slot_bytes;
  for (const int most_slots : {2, 1}) {
    if (most_slots == 2 && !overlap) continue;
    for (const Tiling& tiling : tilings) {
      std::array<int, 3> slots{};
      slot_bytes.clear();
      for (const Stream stream : all_streams) {
        const Staging& staging = tiling.staging[stream];
        if (!residents[stream] && staging.slot_bytes > 0)
          slots[stream] = std::min<int64_t>(most_slots, staging.transfers);
        slot_bytes.insert(slot_bytes.end(), slots[stream], staging.slot_bytes);
      }
      if (std::reduce(slot_bytes.begin(), slot_bytes.end()) > hardware.activation_bytes()) continue;
      double cycles = estimate_cycles(tiling, slots);
      if (cycles >= best.cycles) continue;
      const SlotFit fit = space.fit(slot_bytes);
      if (fit == SlotFit::sharing_banks) cycles += staged_words(tiling, slots);
      if (fit == SlotFit::no || cycles >= best.cycles) continue;
      best.slots = slots;
      best.cycles = cycles;
      best_tiling = &tiling;
    }
  }
  if (best_tiling != nullptr) best.tiling = *best_tiling;
  best.cycles += resident_clashes(residents, hardware);
  return best;
}

}  // namespace nngen
