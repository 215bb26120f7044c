#pragma once

#include <array>

#include "base/tensor.h"
#include "graph/weight_forms.h"

namespace nngen {

// A layer's weights are these levels, which are bytes, times a step for each filter.
struct Codebook {
  std::array<float, most_weight_levels> levels{};  // Rising. One is zero.
  std::vector<double> steps;

  float nearest_level(float steps_from_zero) const {
    int index = 0;
    for (int level = 1; level < most_weight_levels; ++level)
      index += 2 * steps_from_zero > levels[level - 1] + levels[level];
    return levels[index];
  }
};

// Of least squared error: Lloyd's algorithm for the levels, in turn with a search for each step.
Codebook fit_codebook(const FloatTensor& weights);

}  // namespace nngen
