#pragma once

#include "quantize/encoding/encode_graph.h"
#include "quantize/layers/decompose.h"
#include "quantize/quantize.h"

// The parts of quantize(), for those who try several widths on one calibration.
namespace nngen {

struct CalibratedNetwork {
  Decomposition decomposition;
  Plan plan;
  Statistics statistics;
  bool needs_data = true;  // False if the model's own scales settle every range.
};

// The only part that runs the frames.
CalibratedNetwork observe_network(const Graph& graph, const FrameSource& calibration,
                                  const QuantizeOptions& options);

// Gives an observed network the gains that suit these widths, and its final ranges. Computed values keep
// their ids, and constants do not.
CalibratedNetwork settle_network(CalibratedNetwork observed, WidthChoice widths,
                                 const QuantizeOptions& options);

// Both, for the widths of the options' precision.
CalibratedNetwork calibrate_network(const Graph& graph, const FrameSource& calibration,
                                    const QuantizeOptions& options);

Formats formats_for(const CalibratedNetwork& network, const WidthChoice& widths);
EncodedGraph encode_network(const CalibratedNetwork& network, const WidthChoice& widths);

}  // namespace nngen
