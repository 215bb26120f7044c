#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/range.h"
#include "graph/grid.h"

namespace nngen {

// clamp(gain x + offset): what an epilogue does without a table.
struct Ramp {
  double gain = 1, offset = 0;
  Range clamp = Range::everything();

  Ramp then(const Ramp& next) const;
  bool clamps() const { return clamp != Range::everything(); }
};

// A straight-line program of one variable. Register 0 is the variable, and instruction i writes register i
// + 1.
struct ScalarFunction {
  struct Instruction {
    std::variant<float, Unary, Binary> op;
    int left = 0, right = 0;
  };
  std::vector<Instruction> instructions;

  double operator()(double x) const;
  std::optional<Ramp> as_ramp() const;
  // A quantized model's rounding points are kept in three ways: the last one by the layer's output format,
  // the first by a table with a segment for each code, and those between by the table's values.
  ScalarFunction without_last_rounding() const;
  std::optional<Grid> first_rounding()
      const;  // If the function sees nothing of its variable but 8-bit codes.
  bool rounds() const;
  bool is_steep_near_zero() const;
};

}  // namespace nngen
