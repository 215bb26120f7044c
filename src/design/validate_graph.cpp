#include <cmath>

#include "base/error.h"
#include "base/integers.h"
#include "base/overloaded.h"
#include "design/validate.h"
#include "graph/shape_rules.h"
#include "ops/broadcast.h"

namespace nngen {
namespace {

using Shapes = std::vector<Shape>;

void check_rule(bool holds, const char* fault) {
  if (!holds) refuse("{}", fault);
}

template <typename Element>
void check_constant(const Tensor<Element>& tensor) {
  check_tensor_shape(tensor.shape);
  check_rule(std::ssize(tensor.data) == element_count(tensor.shape), "a constant does not fill its shape");
}

// Each value is made once and before its use. `check_node` gets a node, and the shapes that it reads and
// makes.
template <typename AnyGraph, typename Nodes, typename CheckNode>
void check_dataflow(const AnyGraph& graph, const Nodes& nodes, CheckNode check_node) {
  std::vector<bool> made(graph.values.size());
  const auto shape_if = [&](ValueId id, bool is_made) -> const Shape& {
    check_rule(id >= 0 && id < std::ssize(made), "a value's number is out of range");
    check_rule(made[id] == is_made, "a value is used before it is made, or made twice");
    check_tensor_shape(graph.values[id].shape);
    made[id] = true;
    return graph.values[id].shape;
  };
  for (size_t id = 0; id < made.size(); ++id) {
    const auto& value = graph.values[id];
    check_size_limits(value.shape);  // The plan may name a value that no node does.
    if (!value.constant) continue;
    check_constant(*value.constant);
    check_rule(value.constant->shape == value.shape, "a constant has another shape than its value");
    made[id] = true;
  }
  for (const auto& input : graph.inputs) shape_if(input.value, false);
  for (const auto& node : nodes) {
    Shapes operands;
    for (const ValueId input : node.inputs) operands.push_back(shape_if(input, true));
    check_node(node, operands, shape_if(node.output, false));
  }
  check_rule(!graph.inputs.empty() && !graph.outputs.empty(), "the graph lacks an input or an output");
  for (const auto& output : graph.outputs) shape_if(output.value, true);
  for (const auto* ports : {&graph.inputs, &graph.outputs}) {
    for (const Port& port : *ports) {
      if (!port.grid) continue;
      check_rule(port.grid->bits == 8 || port.grid->bits == 16, "a grid has neither 8 nor 16 bits");
      result_shape(port.grid->rounding(), {Shape{1}});
    }
  }
}

void check_result(const Operator& op, const Shapes& operands, const Shape& result) {
  check_rule(result_shape(op, operands) == result, "an operator's result has the wrong shape");
}

void check_epilogue_fields(const Epilogue& epilogue) {
  bool fits = epilogue.output_shift >= 0 && epilogue.output_shift <= max_output_shift &&
              fits_signed(epilogue.operand_multiplier, operand_multiplier_bits) &&
              fits_signed(epilogue.operand_zero_point, 24) && fits_signed(epilogue.low, 16) &&
              fits_signed(epilogue.high, 16) && epilogue.low <= epilogue.high &&
              (epilogue.table || !epilogue.table_last);
  for (const ChannelScale& channel : epilogue.channels) {
    fits = fits && fits_signed(channel.bias, bias_bits) && fits_signed(channel.multiplier, multiplier_bits) &&
           channel.shift >= 0 && channel.shift <= max_channel_shift;
  }
  if (epilogue.table) {
    fits = fits && epilogue.table->segments.size() == Table::size;
    for (const auto& [base, slope] : epilogue.table->segments) {
      fits = fits && fits_signed(base, 16) && fits_signed(int64_t{base} + slope, 16);
    }
  }
  check_rule(fits, "a field of an epilogue is out of range");
}

// Returns the operands without the epilogue's own.
Shapes check_epilogue(const Epilogue& epilogue, Shapes operands, const Shape& result) {
  check_epilogue_fields(epilogue);
  if (epilogue.channels.size() != 1) {
    check_axis(epilogue.channel_axis, result);
    check_rule(std::ssize(epilogue.channels) == result[epilogue.channel_axis], "a channel has no scale");
  }
  if (epilogue.mix != Mix::none) {
    check_rule(!operands.empty(), "an epilogue has no operand");
    check_result(Expand{result}, {operands.back()}, result);
    operands.pop_back();
  }
  return operands;
}

void check_layer(const Layer& layer, const Shapes& operands, const Shape& result) {
  const Overloaded check{
      [&](const IntegerConv& op) {
        check_rule(op.weights && op.weights->shape.size() == 4, "a convolution has no weights");
        check_constant(*op.weights);
        Shapes shapes = check_epilogue(op.epilogue, operands, result);
        shapes.insert(shapes.end(), {op.weights->shape, Shape{op.weights->shape[0]}});
        check_result(Conv{op.window, op.groups}, shapes, result);
      },
      [&](const IntegerMatMul& op) {
        check_result(MatMul{}, check_epilogue(op.epilogue, operands, result), result);
      },
      [&](const IntegerSum& op) {
        check_rule(op.weight_shift >= 0 && op.weight_shift <= max_weight_shift, "a sum's weight is no byte");
        Shapes shapes = check_epilogue(op.epilogue, operands, result);
        if (!op.axes.empty()) shapes = {result_shape(Reduce{Reduce::Kind::sum, op.axes}, shapes)};
        check_result(Expand{result}, shapes, result);
      },
      [&](const IntegerMaxPool& op) { check_result(MaxPool{op.window}, operands, result); },
      [&](const Reduce& op) {
        check_rule(op.kind != Reduce::Kind::sum && op.kind != Reduce::Kind::mean, "a sum has no epilogue");
        check_result(op, operands, result);
      },
      [&](const auto& movement) { check_result(movement, operands, result); }};
  std::visit(check, layer.op);
}

void check_parts(const IntegerPort& port, const Shape& shape) {
  int64_t covered = 0;
  for (const Part& part : port.parts) {
    check_result(Slice{part.start, Shape(shape.size(), 1), part.shape}, {shape}, part.shape);
    check_rule(std::isfinite(part.quantization.scale) && part.quantization.scale > 0 &&
                   fits_signed(part.quantization.zero_point, 24),
               "a scale or zero point is out of range");
    covered += element_count(part.shape);
  }
  check_rule(covered == element_count(shape), "the parts of an input or output do not cover it");
}

}  // namespace

void validate(const Graph& graph) {
  check_dataflow(graph, graph.nodes, [](const Node& node, const Shapes& operands, const Shape& result) {
    check_result(node.op, operands, result);
  });
}

void validate(const IntegerGraph& graph) {
  check_dataflow(graph, graph.layers, check_layer);
  for (const IntegerValue& value : graph.values) {
    check_rule(value.bits == 8 || value.bits == 16, "a value has neither 8 nor 16 bits");
  }
  for (const IntegerPort& port : graph.inputs) check_parts(port, graph.values[port.value].shape);
  for (const IntegerPort& port : graph.outputs) check_parts(port, graph.values[port.value].shape);
}

}  // namespace nngen
