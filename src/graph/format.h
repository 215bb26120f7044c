#pragma once

#include "graph/integer_graph.h"

namespace nngen {

// How a value's real numbers are held.
struct Format {
  int bits = 16;
  Quantization quantization;
  bool symmetric = false;  // Leaves out the lowest code, which the array cannot take as a weight.

  int32_t highest() const { return (1 << (bits - 1)) - 1; }
  int32_t lowest() const { return symmetric ? -highest() : -highest() - 1; }
  double real(int32_t code) const { return quantization.scale * (code - quantization.zero_point); }
  // Rounds as the hardware does, and saturates. `value` is not NaN.
  int16_t code(double value) const;
};

CodeTensor quantize_tensor(const FloatTensor& tensor, const Format& format);

// To nearest, with ties towards plus infinity.
double round_half_up(double value);

}  // namespace nngen
