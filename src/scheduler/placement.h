#pragma once

#include <optional>

#include "graph/integer_graph.h"
#include "scheduler/kernel.h"

namespace nngen {

// Keeps track of where each value of a graph lies, and of where it would best be written.
// A value's home is its place in the Concat or model output that will need it; writing there saves a copy.
class Placement {
 public:
  Placement(const IntegerGraph& graph, bool concat_in_place, KernelGraph& kernels);

  // `axis` matters for a constant only, which is laid out for each use.
  View read(ValueId value, int axis);
  View read(ValueId value) { return read(value, innermost_[value]); }
  void settle(ValueId value, const View& view) { views_[value] = view; }

  const std::optional<View>& home(ValueId value) const { return homes_[value]; }
  View home_or_new(ValueId value) {
    return homes_[value] ? *homes_[value] : new_view(value, innermost_[value]);
  }
  View new_view(ValueId like, int axis) { return new_view(like, graph_.values[like].shape, axis); }
  View new_view(ValueId like, const Shape& shape, int axis);
  int innermost(ValueId value) const { return innermost_[value]; }

  // A Concat's inputs, with adjacent slices that together are one whole value replaced by that value.
  std::vector<ValueId> concat_parts(const Layer& concat) const;

 private:
  View port_view(const IntegerPort& port, Buffer::Kind kind, int index);
  bool joins_heads(const Layer& layer) const;
  void pass_home_back(const Layer& layer, bool concat_in_place);

  const IntegerGraph& graph_;
  KernelGraph& kernels_;
  std::vector<int> innermost_;
  std::vector<const Layer*> producers_;
  std::vector<std::optional<View>> views_, homes_;
};

}  // namespace nngen
