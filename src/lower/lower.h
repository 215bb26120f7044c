#pragma once

#include <optional>
#include <string>

#include "graph/integer_graph.h"
#include "hardware/hardware.h"
#include "io/stage_dump.h"
#include "lower/program.h"
#include "scheduler/optimisations.h"

namespace nngen {

constexpr int64_t default_fast_enough = 24'000;  // Under 0.1 ms at 250 MHz.

struct LoweringOptions {
  std::string name = "nngen";
  std::optional<ArrayShape> array;
  Optimisations optimisations;
  bool double_clock = false;
  bool all_units = false;  // Hardware for any model, not trimmed to this one.
  int axi_ports = 1;
  int64_t fast_enough = default_fast_enough;  // Below these cycles, a smaller design beats a faster one.
};

struct Lowered {
  Hardware hardware;
  Program program;
};

// Sizes hardware for the graph within the board's budget, and compiles the graph for it.
Lowered size_and_lower(const IntegerGraph& graph, const Board& board, const LoweringOptions& options = {},
                       const StageDump& dump = {});

// Gives the hardware the program's memory map as its reset values.
void adopt_memory_map(Lowered& lowered);

// Compiles the graph for hardware that exists already.
Program lower_for(const IntegerGraph& graph, const Hardware& hardware, const DramTiming& dram,
                  const Optimisations& optimisations = {}, const StageDump& dump = {});

}  // namespace nngen
