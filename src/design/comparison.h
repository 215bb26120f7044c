#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/integer_graph.h"

namespace nngen {

struct Mismatch {
  int64_t frame = 0;
  std::string output;
  Shape index;
  int expected = 0, actual = 0;  // Codes.
};

struct Comparison {
  int64_t values = 0;
  int64_t mismatches = 0;
  std::optional<Mismatch> first;
};

std::optional<Mismatch> first_difference(const std::string& name, const CodeTensor& expected,
                                         const CodeTensor& actual);

// Compares the codes of every output in every frame.
Comparison compare_outputs(const IntegerGraph& graph, const std::vector<CodeFrame>& expected,
                           const std::vector<CodeFrame>& actual);

}  // namespace nngen
