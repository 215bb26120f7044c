#pragma once

#include "graph/integer_graph.h"
#include "quantize/measuring/output_figure.h"

namespace nngen {

// Frames with the float graph's results, which other ways of running it are measured against.
class Yardstick {
 public:
  Yardstick(const Graph& graph, std::vector<Frame> frames);

  void add(const Graph& graph, Frame frame);

  // For each output, over the first `count` frames together. `run` is given a frame's index.
  std::vector<OutputFigure> measure(const std::function<Frame(size_t)>& run, size_t count) const;
  double worst_merit_db(const IntegerGraph& quantized) const;

  double peak(size_t output) const;  // Of the float graph's results.
  const std::vector<Frame>& frames() const { return frames_; }
  // As many frames as `runs` runs of each may take without a long wait; one at least.
  size_t affordable_frames(size_t runs) const;

 private:
  std::vector<Frame> frames_, expected_;
  std::vector<OutputParts> parts_;
  double work_ = 0;  // Of one float run, in MACs.
};

// From real inputs to real outputs.
Frame run_quantized(const IntegerGraph& graph, const Frame& frame);

}  // namespace nngen
