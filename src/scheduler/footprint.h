#pragma once

#include "hardware/hardware.h"
#include "scheduler/box.h"
#include "scheduler/kernel.h"

namespace nngen {

constexpr int64_t max_loop_count = 32768;  // Of any loop in a command, and the longest track.

// What a box covers of one track. `first` and `count` leave out the padding.
struct TrackRange {
  int64_t padded_first, padded_count, first, count;
};
TrackRange track_range(const Kernel& kernel, int track, const Box& box);

struct TransferLoop {
  int64_t count = 1;
  int64_t stride = 0;
  bool operator==(const TransferLoop&) const = default;
};

// Bytes of a buffer: equal stripes, in nested loops, innermost first. On chip the stripes lie end to end.
struct Stripes {
  int64_t offset = 0;
  int64_t length = 0;
  SmallVector<TransferLoop, 2> loops;

  int64_t count() const;
  int64_t bytes() const { return length * count(); }
  int64_t end() const;
  bool operator==(const Stripes&) const = default;
};

// Finds a stream's elements on chip, in bytes: origin + the position on each axis times its stride.
struct ChipLayout {
  int64_t origin = 0;
  Extents strides;

  int64_t address(const Extents& position) const;
};

// What a tile needs of a buffer, and how that lies in a staging slot at address 0.
struct Footprint {
  Stripes stripes;
  ChipLayout layout;
};

struct FootprintOptions {
  int element_bytes = 1;
  bool fill_gaps = false;  // Reads across short gaps, for fewer and longer bursts.
  bool largest = false;    // The most that a box of this extent needs anywhere; only the sizes hold.
};
Footprint footprint(const Kernel& kernel, Stream stream, const Box& box, const FootprintOptions& options);

// For a buffer that is on chip whole, at address 0.
ChipLayout resident_layout(const Kernel& kernel, Stream stream, int element_bytes);

struct TransferTime {
  double bus = 0;         // Cycles of the bandwidth that all transfers share.
  double alone = 0;       // Cycles with the bus to itself: more, if bursts are short.
  double read_beats = 0;  // On the first master, which all reads share.
};

// Each of `ports` masters moves such stripes.
TransferTime transfer_time(const Stripes& stripes, bool is_write, const Hardware& hardware,
                           const DramTiming& dram, int ports = 1);

}  // namespace nngen
