#pragma once

#include <gtest/gtest.h>

#include <random>

#include "lower/lower.h"
#include "quantize/quantize.h"
#include "sim/simulate.h"

namespace nngen::testing {

// Every unit, with memories so small that graphs of a few thousand values take every tiling path.
Hardware cramped_hardware(int lanes = 4, int outputs = 8, int axi_width = 64,
                          DspKind dsp_kind = DspKind::dsp48e2);

Hardware with_two_masters(Hardware hardware);

// Binary, ternary, of 2 or 4 bits, or powers of two.
void give_weights_few_levels(Graph& graph, std::mt19937& random);

// As cramped, with the wide epilogue and two masters.
Hardware large_board_hardware(int outputs = 32);

// As in a model that was quantized to unsigned bytes, filter by filter.
void give_weights_zero_points(Graph& graph, std::mt19937& random);

const DramTiming& ultra96_dram();

// Quantizes on seeded random frames.
IntegerGraph quantized(const Graph& graph, Precision precision = Precision::int8);

SimulatedFrames simulate_program(const Graph& graph, const IntegerGraph& integers, const Hardware& hardware,
                                 const Program& program, const TestbenchOptions& options = {});

// Simulates the Verilog on a random frame, and compares every output code with the integer reference.
::testing::AssertionResult is_bit_exact(const Graph& graph, const IntegerGraph& integers,
                                        const Hardware& hardware, const Program& program,
                                        const TestbenchOptions& options = {});

::testing::AssertionResult is_bit_exact(const Graph& graph, const Hardware& hardware,
                                        Precision precision = Precision::int8,
                                        const Optimisations& optimisations = {},
                                        const TestbenchOptions& options = {});

}  // namespace nngen::testing
