#pragma once

#include <memory>

#include "graph/graph.h"

namespace nngen {

using IntegerTensor = Tensor<int64_t>;

// Shared by an integer tensor and its views. With a grid, the graph holds the real values of its codes.
struct Coding {
  std::optional<Grid> grid;
  ElementType type = ElementType::int8;
  int undecided_input = -1;  // A model's input, until a reader shows whether it holds codes or numbers.
};

// A tensor while a model is read: a value of the graph, or a constant that is not yet part of it.
// Unlike the graph's constants, these may be empty, and hold integers exactly.
struct Operand {
  Shape shape;
  ElementType type = ElementType::float32;
  ValueId value = -1;
  std::shared_ptr<const FloatTensor> reals;
  std::shared_ptr<const IntegerTensor> integers;
  // Minus infinity has no code, so a Pad with it leaves its pads here, for a MaxPool to add to its own.
  Shape pool_pad_begin, pool_pad_end;
  std::shared_ptr<Coding> coding;
  bool was_quantized = false;  // Of a constant.
  bool is_stored = false;      // It comes from the model's file, and no converter made it up.
  std::shared_ptr<const std::vector<Operand>> items;  // Of a sequence.

  static Operand constant(FloatTensor tensor, ElementType type = ElementType::float32);
  static Operand constant(IntegerTensor tensor, ElementType type = ElementType::int64);
  static Operand scalar(float value) { return constant(FloatTensor{{}, {value}}); }

  Operand stored() && {
    is_stored = true;
    return std::move(*this);
  }

  bool is_constant() const { return reals || integers; }
  int rank() const { return static_cast<int>(shape.size()); }

  // These refuse an operand of another kind.
  std::shared_ptr<const FloatTensor> as_reals() const;  // Integers are converted.
  const IntegerTensor& as_integers() const;
  int axis(int64_t index) const;  // A negative index counts from the end.
};

int resolve_axis(int64_t index, int rank);

}  // namespace nngen
