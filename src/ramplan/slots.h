#pragma once

#include "hardware/hardware.h"
#include "ramplan/space.h"

// Staging slots: the room in the banks for the tiles of one kernel.
namespace nngen {

enum class SlotFit { no, sharing_banks, own_banks };

// The banks' free space around what stays on chip.
class SlotSpace {
 public:
  SlotSpace(const Intervals& taken, const Hardware& hardware);

  int64_t free_bytes() const { return free_bytes_; }
  SlotFit fit(const SmallVector<int64_t>& slot_bytes) const;

  // Places slots that fit. Where it can, it gives each its own banks and keeps the first `early` off `busy`,
  // which the kernel before is still using.
  SmallVector<int64_t> place(const SmallVector<int64_t>& slot_bytes, size_t early,
                             const Intervals& busy) const;

 private:
  Intervals taken_, whole_banks_, words_;
  int64_t capacity_, bank_bytes_, free_bytes_ = 0;
};

}  // namespace nngen
