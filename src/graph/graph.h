#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "base/tensor.h"
#include "graph/grid.h"
#include "graph/operators.h"

namespace nngen {

using ValueId = int;

// What a code of this type is more than the signed one that stands for it. A signed byte holds 4 bits as they
// are.
constexpr int32_t code_offset(ElementType type) {
  if (type == ElementType::uint16) return 32768;
  return type == ElementType::uint8 ? 128 : 0;
}

struct Value {
  std::string name;
  Shape shape;
  std::shared_ptr<const FloatTensor> constant;  // Null for a computed value.
};

struct Node {
  Operator op;
  std::vector<ValueId> inputs;
  ValueId output = -1;
  std::vector<std::string> sources;  // The model's own names of the nodes that this one stands for.
};

// How to decode a raw YOLO head.
struct DetectionHead {
  enum class Kind { yolo, new_coords, region };  // Darknet's names. docs/model-files.md has the formulas.
  std::vector<std::array<float, 2>> anchors;     // Width and height, in input pixels.
  float scale_xy = 1;
  Kind kind = Kind::yolo;
};

// An input or output, as the model's file declares it.
struct Port {
  std::string name;
  ValueId value = -1;
  ElementType type = ElementType::float32;
  std::optional<Grid> grid;  // The model's own quantization. The graph's value is real all the same.
  std::optional<DetectionHead> head;
  bool is_mask = false;  // It is added to a Softmax's scores, where all below its lowest code hides alike.

  bool takes(float number) const { return std::isfinite(number) || (is_mask && number < 0); }
  bool holds_codes() const { return grid && is_integer_type(type); }
};

// A float network with static shapes. Every node comes after the nodes that it reads.
struct Graph {
  std::vector<Value> values;
  std::vector<Node> nodes;
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  ValueId add_input(const std::string& name, Shape shape, ElementType type = ElementType::float32);
  ValueId add_constant(FloatTensor tensor, std::string name = {});
  // Checks the operands against the operator's shape rule, and throws InputError if they break it.
  ValueId add_node(Operator op, std::vector<ValueId> operands, std::vector<std::string> sources = {});
  void add_output(const std::string& name, ValueId value, ElementType type = ElementType::float32);

  const Shape& shape(ValueId value) const { return values[value].shape; }
};

// For each value, how many operands and outputs refer to it.
std::vector<int> count_uses(const Graph& graph);

// For each value, the grid that the model's rounding leaves it on, if any.
using Grids = std::vector<std::optional<Grid>>;
Grids find_grids(const Graph& graph);

}  // namespace nngen
