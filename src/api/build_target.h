#pragma once

#include "hardware/hardware.h"
#include "nngen/options.h"

namespace nngen {

// What a model is compiled for.
struct BuildTarget {
  Board board;
  std::optional<Hardware> hardware;  // Without it, the hardware is sized for the model.
};

void check_double_clock(const Board& board);

// Refuses options and boards that contradict --hardware.
BuildTarget chosen_target(const Options& options);

}  // namespace nngen
