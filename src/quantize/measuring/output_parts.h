#pragma once

#include "graph/graph.h"

namespace nngen {

// What an output is made of. One that joins several tensors, such as boxes and scores, is judged by each.
struct OutputParts {
  std::vector<std::string> names;  // Of the joined tensors; empty if there is only one.
  std::vector<int16_t> of_element;
  bool is_discrete = false;  // Indices or masks, which are either right or wrong.
};

std::vector<OutputParts> find_output_parts(const Graph& graph);

}  // namespace nngen
