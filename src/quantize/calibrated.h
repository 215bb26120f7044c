#pragma once

#include "quantize/encoding/encode_graph.h"
#include "quantize/layers/decompose.h"
#include "quantize/quantize.h"

// The two halves of quantize(), for those who try several widths on one calibration.
namespace nngen {

struct CalibratedNetwork {
  Decomposition decomposition;
  Plan plan;
  Statistics statistics;
  bool needs_data = true;  // False if the model's own scales settle every range.
};

CalibratedNetwork calibrate_network(const Graph& graph, const FrameSource& calibration,
                                    const QuantizeOptions& options);

Formats formats_for(const CalibratedNetwork& network, const WidthChoice& widths);
EncodedGraph encode_network(const CalibratedNetwork& network, const WidthChoice& widths);

}  // namespace nngen
