#include "ramplan/slots.h"

#include <algorithm>
#include <numeric>

#include "base/integers.h"

namespace nngen {
namespace {

using Addresses = std::optional<SmallVector<int64_t>>;

// First fit, largest first.
Addresses pack(Intervals gaps, const SmallVector<int64_t>& slot_bytes, int64_t grain) {
  SmallVector<size_t> order(slot_bytes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t slot) { return std::pair(-slot_bytes[slot], slot); });
  SmallVector<int64_t> addresses(slot_bytes.size());
  for (const size_t slot : order) {
    const int64_t padded = round_up(slot_bytes[slot], grain);
    const auto gap =
        std::ranges::find_if(gaps, [&](const Interval& range) { return range.size() >= padded; });
    if (gap == gaps.end()) return std::nullopt;
    addresses[slot] = gap->begin;
    gap->begin += padded;
  }
  return addresses;
}

}  // namespace

SlotSpace::SlotSpace(const Intervals& taken, const Hardware& hardware)
    : taken_(taken),
      whole_banks_(free_ranges(taken, hardware.activation_bytes(), hardware.bank_bytes())),
      words_(free_ranges(taken, hardware.activation_bytes(), word_bytes)),
      capacity_(hardware.activation_bytes()),
      bank_bytes_(hardware.bank_bytes()) {
  for (const Interval& gap : words_) free_bytes_ += gap.size();
}

SlotFit SlotSpace::fit(const SmallVector<int64_t>& slot_bytes) const {
  if (pack(whole_banks_, slot_bytes, bank_bytes_)) return SlotFit::own_banks;
  return pack(words_, slot_bytes, word_bytes) ? SlotFit::sharing_banks : SlotFit::no;
}

SmallVector<int64_t> SlotSpace::place(const SmallVector<int64_t>& slot_bytes, size_t early,
                                      const Intervals& busy) const {
  const int64_t grain = fit(slot_bytes) == SlotFit::own_banks ? bank_bytes_ : word_bytes;
  for (size_t clear = early;; --clear) {
    Intervals taken = taken_;
    SmallVector<int64_t> addresses;
    for (size_t slot = 0; slot < clear; ++slot) {
      Intervals avoided = taken;
      avoided.insert(avoided.end(), busy.begin(), busy.end());
      const std::optional<Interval> range = place_near_an_end(avoided, capacity_, grain, slot_bytes[slot]);
      if (!range) break;
      taken.push_back(*range);
      addresses.push_back(range->begin);
    }
    const SmallVector<int64_t> rest(slot_bytes.begin() + static_cast<ptrdiff_t>(addresses.size()),
                                    slot_bytes.end());
    const Addresses packed = pack(free_ranges(taken, capacity_, grain), rest, grain);
    if (!packed && clear > 0) continue;
    addresses.insert(addresses.end(), packed.value().begin(), packed.value().end());
    return addresses;
  }
}

}  // namespace nngen
