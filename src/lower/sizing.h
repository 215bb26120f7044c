#pragma once

#include "lower/lower.h"
#include "scheduler/schedule.h"

namespace nngen {

struct Sized {
  Hardware hardware;  // Without its name and default addresses.
  Schedule schedule;
  int64_t cycles = 0;  // The estimate of a frame.
};

// The schedule on hardware that is settled.
Sized schedule_for(const IntegerGraph& graph, const Hardware& hardware, const DramTiming& dram,
                   const Optimisations& optimisations);

// The fastest design within the board's budget, leaving out each that a smaller one all but matches.
Sized size_hardware(const IntegerGraph& graph, const Board& board, const LoweringOptions& options = {});

// Refuses hardware that lacks a unit which the graph needs.
void check_units(const IntegerGraph& graph, const Hardware& hardware);

// Plays the tasks through for their estimate, without the work of packing them.
Sized played(const Hardware& hardware, Schedule schedule, const DramTiming& dram,
             const Optimisations& optimisations);

}  // namespace nngen
