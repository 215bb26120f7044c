#pragma once

#include <optional>

#include "base/range.h"
#include "graph/graph.h"

namespace nngen {

// Floor, Ceil and Round.
bool makes_whole(const Unary& op);

// Finds the values that hold whole numbers, or fractions of one small denominator, whatever the data.
class WholeNumbers {
 public:
  WholeNumbers() = default;
  explicit WholeNumbers(const Graph& graph) { follow(graph); }

  // Takes in the nodes that the graph has gained since the last call.
  void follow(const Graph& graph);

  // The least known number that makes every element whole, or 0. A constant has one only beside such a value.
  int64_t denominator(ValueId value) const { return denominators_[value]; }
  const Range& bounds(ValueId value) const { return bounds_[value]; }
  std::optional<Range> whole_bounds(ValueId value) const {
    return denominator(value) == 1 ? std::optional(bounds(value)) : std::nullopt;
  }
  // Whole, with more values than a table has segments.
  bool counts_far(ValueId value) const {
    return denominator(value) == 1 && bounds(value).width() > UINT8_MAX;
  }

 private:
  void study_constants(const Graph& graph, const Node& node);
  int64_t denominator_of(const Graph& graph, const Node& node) const;
  int64_t product_denominator(const Graph& graph, const Node& node, bool divides) const;
  Range bounds_of(const Graph& graph, const Node& node) const;

  size_t followed_ = 0;
  std::vector<int64_t> denominators_;
  std::vector<Range> bounds_;
};

}  // namespace nngen
