#include "quantize/quantize.h"

#include "quantize/encode_graph.h"
#include "quantize/fuse.h"
#include "quantize/reach.h"
#include "quantize/rescale.h"
#include "quantize/widths.h"

namespace nngen {

IntegerGraph quantize(const Graph& graph, const std::vector<Frame>& calibration,
                      const QuantizeOptions& options) {
  const Decomposition decomposition = decompose(graph);
  Plan plan = fuse(decomposition.graph);
  Statistics statistics = calibrate(decomposition.graph, plan, calibration, options.progress);
  add_reach(decomposition, statistics);
  if (options.precision == Precision::int8) rescale_concat_inputs(plan, statistics);
  const Formats formats =
      choose_formats(plan, statistics, choose_widths(plan, decomposition.hints, options.precision));
  return encode_graph(plan, formats, statistics, options.precision == Precision::int16 ? 16 : 8);
}

}  // namespace nngen
