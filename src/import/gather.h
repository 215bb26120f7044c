#pragma once

#include "import/builder.h"

// Rearrangements, made of views and as few Concat inputs as their pattern allows.
namespace nngen {

// Takes the given positions along an axis.
Operand gather_axis(GraphBuilder& builder, const Operand& x, int axis, const Shape& indices);

// Along each axis, repeats every element (a a b b) or the whole (a b a b).
Operand repeat_elements(GraphBuilder& builder, const Operand& x, const Shape& factors);
Operand tile(GraphBuilder& builder, const Operand& x, const Shape& factors);

struct Padding {
  enum class Mode { constant, edge, reflect, wrap };
  Shape begin, end;  // One entry for every axis; a negative one crops.
  Mode mode = Mode::constant;
  Operand value = Operand::scalar(0);
};

// Constant padding is one Concat an axis, whose outer inputs are an Expand of the value.
Operand pad(GraphBuilder& builder, Operand x, const Padding& padding);

}  // namespace nngen
