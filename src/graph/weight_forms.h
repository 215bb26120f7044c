#pragma once

#include <span>

#include "graph/integer_graph.h"

// What lets weights take less room or fewer passes than their width says.
namespace nngen {

// The weights of each output in turn.
template <typename Element>
std::vector<std::span<const Element>> filters_of(const Tensor<Element>& weights) {
  const size_t length = weights.data.size() / weights.shape[0];
  std::vector<std::span<const Element>> filters;
  for (size_t first = 0; first < weights.data.size(); first += length)
    filters.push_back(std::span(weights.data).subspan(first, length));
  return filters;
}

constexpr int most_weight_levels = 16;

// The bits that tell so many levels apart: 1, 2 or 4.
constexpr int bits_for_levels(size_t levels) { return levels <= 2 ? 1 : levels <= 4 ? 2 : 4; }

// The fewest steps, up to `most`, that reach the filter's largest weight and put every weight on one; or 0.
int whole_steps_in(std::span<const float> filter, int most);

// For each filter, a step that makes its weights bytes, if these then have few levels: over all filters, or
// in each about an offset. A step's sign undoes that of a batch norm. Empty if there is none.
std::vector<double> steps_of_few_levels(const FloatTensor& weights);

// Fills in each convolution's offsets and levels. A filter may have `most_lowest` bytes of -128.
void find_weight_forms(IntegerGraph& graph, int most_lowest);

}  // namespace nngen
