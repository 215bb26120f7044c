#include "quantize/calibrated.h"

#include "quantize/calibration/given_ranges.h"
#include "quantize/calibration/masks.h"
#include "quantize/calibration/reach.h"
#include "quantize/choices/equalise.h"
#include "quantize/choices/rescale.h"
#include "quantize/choices/widths.h"
#include "quantize/layers/fuse.h"

namespace nngen {

CalibratedNetwork calibrate_network(const Graph& graph, const FrameSource& calibration,
                                    const QuantizeOptions& options) {
  CalibratedNetwork network{decompose(graph)};
  auto& [decomposition, plan, statistics, needs_data] = network;
  const auto observe = [&] {
    network.plan = fuse(network.decomposition.graph);
    network.plan.may_mirror_tables = options.units.logarithmic_tables && !options.synthetic_frames;
    network.plan.most_lowest_weights = options.most_lowest_weights;
    network.statistics = calibrate(network.decomposition, network.plan, calibration, options);
  };
  observe();
  const bool equalised = !calibration.empty() && equalise_channels(decomposition, plan, statistics, options);
  if (limit_masks(decomposition, statistics) || equalised) observe();
  needs_data = apply_given_ranges(decomposition, plan, statistics, options.synthetic_frames);
  add_reach(decomposition, statistics);
  if (options.precision == Precision::int8)
    rescale_concat_inputs(plan, statistics, !options.synthetic_frames);
  return network;
}

Formats formats_for(const CalibratedNetwork& network, const WidthChoice& widths) {
  return choose_formats(network.plan, network.statistics,
                        choose_widths(network.plan, network.decomposition.hints, widths));
}

EncodedGraph encode_network(const CalibratedNetwork& network, const WidthChoice& widths) {
  return encode_graph(network.plan, formats_for(network, widths), network.statistics, widths);
}

}  // namespace nngen
