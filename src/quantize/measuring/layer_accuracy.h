#pragma once

#include "quantize/encoding/encode_graph.h"
#include "quantize/measuring/accuracy.h"

// Where in a network its noise arises. `graph` is the float graph that the plan was made from.
namespace nngen {

// For each layer, its result against the float graph's on one frame; NaN if it only passes codes on.
std::vector<double> layer_sqnr_db(const Graph& graph, const EncodedGraph& encoded, const Frame& frame);

// The layer that adds most noise to an output, found by running the first layers in integers and the rest in
// float. Null if the rounding of the inputs adds more.
const Layer* noisiest_layer(const Graph& graph, const EncodedGraph& encoded, const Yardstick& yardstick,
                            size_t output);

}  // namespace nngen
