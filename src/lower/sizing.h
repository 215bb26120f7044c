#pragma once

#include "lower/lower.h"
#include "scheduler/schedule.h"

namespace nngen {

struct Sized {
  Hardware hardware;  // Without its name and default addresses.
  Schedule schedule;
};

// The schedule on hardware that is settled.
Sized schedule_for(const IntegerGraph& graph, const Hardware& hardware, const DramTiming& dram,
                   const Optimisations& optimisations);

// The fastest design within the board's budget, leaving out each that a smaller one all but matches.
Sized size_hardware(const IntegerGraph& graph, const Board& board, const LoweringOptions& options = {});

// Refuses hardware that lacks a unit which the graph needs.
void check_units(const IntegerGraph& graph, const Hardware& hardware);

// The estimate of a frame, without the work of packing it.
int64_t played_cycles(const Sized& sized, const DramTiming& dram, const Optimisations& optimisations);

}  // namespace nngen
