#pragma once

#include "lower/lower.h"
#include "scheduler/schedule.h"

namespace nngen {

// From the largest down.
constexpr std::array<ArrayShape, 8> usual_arrays = {
    {{2, 16, 128}, {2, 16, 64}, {2, 16, 32}, {2, 16, 16}, {2, 8, 16}, {2, 8, 8}, {2, 4, 8}, {2, 4, 4}}};

struct Sized {
  Hardware hardware;  // Without its name and default addresses.
  Schedule schedule;
};

// Takes the largest array and memories that the board's budget affords, then gives back what the model cannot
// use.
Sized size_hardware(const IntegerGraph& graph, const Board& board, const LoweringOptions& options = {});

// Refuses hardware that lacks a unit which the graph needs.
void check_units(const IntegerGraph& graph, const Hardware& hardware);

}  // namespace nngen
