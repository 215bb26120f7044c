#pragma once

#include <random>

#include "graph/graph.h"

namespace nngen::testing {

// Writes small float graphs with seeded weights.
class Network {
 public:
  ValueId input(const Shape& shape);
  ValueId constant(const Shape& shape, float low = -1, float high = 1);
  ValueId node(const Operator& op, const std::vector<ValueId>& inputs) { return graph_.add_node(op, inputs); }
  // Padded to keep the size, if the stride is 1.
  ValueId conv(ValueId x, int64_t outputs, int64_t kernel, int64_t stride = 1, int64_t groups = 1);
  ValueId relu(ValueId x);
  ValueId add(ValueId a, ValueId b) { return node(Binary{Binary::Kind::add}, {a, b}); }
  ValueId max_pool(ValueId x, int64_t kernel, int64_t stride, int64_t pad = 0);

  Graph with_outputs(const std::vector<ValueId>& outputs) const;

 private:
  Graph graph_;
  std::mt19937 random_{1};
};

}  // namespace nngen::testing
