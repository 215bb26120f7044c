#pragma once

#include <cstdint>

#include "tools/netlist.h"

// Counts the hard blocks that would hold the clock down for want of a pipeline register.
namespace nngen {

int64_t unregistered_dsps(const Netlist& netlist);

// A RAM's output is registered if it goes to flip-flops alone, which Vivado moves into the block.
int64_t unregistered_rams(const Netlist& netlist);

}  // namespace nngen
