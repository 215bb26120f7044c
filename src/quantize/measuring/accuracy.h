#pragma once

#include <vector>

#include "graph/integer_graph.h"

namespace nngen {

struct Energies {
  double signal = 0, noise = 0;

  void add(const FloatTensor& expected, const FloatTensor& actual);
  double relative_noise() const { return noise == 0 ? 0 : noise / signal; }
  double ratio_db() const;  // Infinity without noise.
};

// Signal to quantization noise ratio. Equal tensors give infinity.
double sqnr_db(const FloatTensor& expected, const FloatTensor& actual);

// Frames with the float graph's results, which other ways of running it are measured against.
class Yardstick {
 public:
  Yardstick(const Graph& graph, std::vector<Frame> frames);

  // For each output, over the first `count` frames together. `run` is given a frame's index.
  std::vector<Energies> measure(const std::function<Frame(size_t)>& run, size_t count) const;
  std::vector<double> sqnr_db(const IntegerGraph& quantized) const;

  const std::vector<Frame>& frames() const { return frames_; }
  // As many frames as `runs` runs of each may take without a long wait; one at least.
  size_t affordable_frames(size_t runs) const;

 private:
  std::vector<Frame> frames_, expected_;
  double work_ = 0;  // Of one float run, in MACs.
};

// For each output, the integer graph against the float graph over all frames together.
std::vector<double> output_sqnr_db(const Graph& graph, const IntegerGraph& quantized,
                                   const std::vector<Frame>& frames);

}  // namespace nngen
