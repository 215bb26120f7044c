#pragma once

#include <array>
#include <map>
#include <set>
#include <string_view>

#include "graph/graph.h"

namespace nngen {

// Operand widths of convolutions and matrix products. A model is w4a8 by being int8, with layers rounded
// afterwards.
enum class Precision { int8, w8a16, int16, w4a8 };
constexpr std::array<std::string_view, 4> precision_names{"int8", "w8a16", "int16", "w4a8"};

constexpr int activation_bits(Precision precision) {
  return precision == Precision::int8 || precision == Precision::w4a8 ? 8 : 16;
}
constexpr int weight_bits(Precision precision) { return precision == Precision::int16 ? 16 : 8; }

using NodePrecisions = std::map<std::string, Precision>;  // By the model's own node names.

// What became of the weights that the model gave as integers.
struct KeptWeights {
  int64_t weights = 0, changed = 0;
  int64_t convolutions = 0, widened = 0;
};

// A precision with exceptions, which are 8 or 16 bits.
struct WidthChoice {
  Precision precision = Precision::int8;
  std::map<ValueId, int> values;
  std::map<ValueId, int> weights;  // By the convolution's result, before any function.
  std::set<ValueId> split_gates;   // By the layer's output; see gates.h.

  int weight_bits_of(ValueId result) const {
    const auto found = weights.find(result);
    return found == weights.end() ? weight_bits(precision) : found->second;
  }
};

}  // namespace nngen
