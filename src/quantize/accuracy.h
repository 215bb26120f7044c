#pragma once

#include <vector>

#include "graph/integer_graph.h"

namespace nngen {

// Signal to quantization noise ratio. Equal tensors give infinity.
double sqnr_db(const FloatTensor& expected, const FloatTensor& actual);

// For each output, the integer graph against the float graph over all frames together.
std::vector<double> output_sqnr_db(const Graph& graph, const IntegerGraph& quantized,
                                   const std::vector<Frame>& frames);

}  // namespace nngen
