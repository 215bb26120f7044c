#pragma once

#include "nngen/diagnostics.h"
#include "quantize/encoding/encode_graph.h"
#include "quantize/measuring/accuracy.h"

// Where in a network its noise arises. `graph` is the float graph that the plan was made from.
namespace nngen {

struct MeasuredAccuracy {
  std::vector<OutputFigure> outputs;
  std::vector<double> layer_sqnr_db;  // NaN for a layer that only passes codes on.
};

// A large network's layers are measured on fewer frames, but one that makes an output has that output's
// figure.
MeasuredAccuracy measure_accuracy(const Graph& graph, const EncodedGraph& encoded, const Yardstick& yardstick,
                                  const Progress& progress = {});

// The layer that adds most noise to an output, found by running the first layers in integers and the rest in
// float. Null if the rounding of the inputs adds more.
const Layer* noisiest_layer(const Graph& graph, const EncodedGraph& encoded, const Yardstick& yardstick,
                            size_t output);

}  // namespace nngen
