#pragma once

#include "quantize/measuring/accuracy.h"

namespace nngen::testing {

// For each whole output, the integer graph against the float graph over all frames together.
inline std::vector<double> output_sqnr_db(const Graph& graph, const IntegerGraph& quantized,
                                          const std::vector<Frame>& frames) {
  const auto run = [&](size_t frame) { return run_quantized(quantized, frames[frame]); };
  std::vector<double> ratios;
  for (const OutputFigure& figure : Yardstick(graph, frames).measure(run, frames.size()))
    ratios.push_back(figure.whole_sqnr_db);
  return ratios;
}

}  // namespace nngen::testing
