#pragma once

#include "hardware/hardware.h"
#include "scheduler/kernel.h"

namespace nngen {

constexpr int pixel_levels = NNGEN_PIXEL_LEVELS;  // Of a compute command, pools included.
constexpr int tap_levels = NNGEN_TAP_LEVELS;      // Beside the depth axis.

// To fetch a compute command and to empty the pipeline after it. One estimate serves all hardware: it takes
// two pixels, the longest chain, the shortest drain, and half of a table's latency, as a table may or may not
// be built.
constexpr int64_t command_cycles = NNGEN_QUEUE_CYCLES(NNGEN_COMPUTE_WORDS) + NNGEN_WALKER_CYCLES(2) +
                                   NNGEN_ARRAY_CYCLES(dsp_chain_length(DspKind::dsp48e2), 0) +
                                   NNGEN_DRAIN_CYCLES(2, 1, false) + NNGEN_EPILOGUE_CYCLES +
                                   NNGEN_TABLE_CYCLES / 2;

// How one compute command walks a box of a kernel.
struct Walk {
  int group_axis = lane_axis;  // Each group has its own weights and channel scales.
  int64_t groups = 1;
  int64_t group_size = 1, last_group_size = 1;
  int64_t slices = 1;   // Vectors in a group.
  int64_t stack = 1;    // Slices that hold further pixels.
  int64_t picks = 1;    // The epilogue's turns for a pixel of a group.
  AxisList pixel_axes;  // Innermost first; the pool axes lead.
  int pool_levels = 0;
  AxisList tap_axes;  // Innermost first.
  int64_t depth_vectors = 1;
  int64_t pixels = 1;
  int64_t taps = 1;           // Cycles of the array for one bundle of pixels.
  int64_t interval = 2;       // Cycles of the epilogue for one bundle.
  int64_t group_rows = 0;     // Of the weight ring; 0 if all share one row of ones.
  int64_t group_entries = 0;  // Of channel scales; 0 if all share one entry.
  int64_t bundles = 1;
  int64_t tail = 0;  // Cycles that the transposer needs for its last square.

  int64_t weight_rows() const { return std::max<int64_t>(groups * group_rows, 1); }
  int64_t channel_entries() const { return group_entries > 0 ? groups * group_entries : slices; }
  int64_t results() const { return groups * picks * pixels; }
  int64_t cycles() const { return groups * bundles * std::max(taps, interval) + tail + command_cycles; }
};

// The most results that the array makes for a pixel at once.
int64_t group_width(const Kernel& kernel, const Hardware& hardware);

// The bits that a weight takes in DRAM.
int stored_weight_bits(const Kernel& kernel, const Hardware& hardware);

// The bytes that one row of the ring takes in DRAM.
int64_t stored_row_bytes(const Kernel& kernel, const Hardware& hardware);

Walk plan_walk(const KernelGraph& graph, const Kernel& kernel, const Extents& extent,
               const Hardware& hardware);

Walk whole_walk(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware);

// The array's own cycles for the kernel in one tile, which no memories can lower.
int64_t untiled_cycles(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware);

}  // namespace nngen
