#include "quantize/layers/plan_text.h"

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/shapes.h"
#include "graph/graph_text.h"
#include "graph/kind_names.h"

namespace nngen {
namespace {

std::string affine_line(const ChannelAffine& channels) {
  std::vector<float> gains, offsets;
  for (const auto& [gain, offset] : channels.terms) {
    gains.push_back(static_cast<float>(gain));
    offsets.push_back(static_cast<float>(offset));
  }
  if (gains == std::vector{1.F} && offsets == std::vector{0.F}) return "";
  return fmt::format("  channels axis={} gains {} offsets {}\n", channels.axis, elements_text(gains),
                     elements_text(offsets));
}

std::string activation_lines(const Activation& activation) {
  std::string text = fmt::format("  activation of r0 = %{}\n", activation.input);
  int written = 0;
  for (const ScalarFunction::Instruction& instruction : activation.function.instructions) {
    const Overloaded print{[](float constant) { return fmt::to_string(constant); },
                           [&](const Unary& op) {
                             return fmt::format("{}(r{}){}", name_in(unary_kind_names, op.kind),
                                                instruction.left, attributes_text(op));
                           },
                           [&](const Binary& op) {
                             return fmt::format("{}(r{}, r{})", name_in(binary_kind_names, op.kind),
                                                instruction.left, instruction.right);
                           }};
    text += fmt::format("    r{} = {}\n", ++written, std::visit(print, instruction.op));
  }
  return text;
}

std::string fused_layer_lines(const FusedLayer& layer, const Value& result) {
  const auto* reduce = std::get_if<Reduce>(&layer.core);
  const bool is_elementwise = reduce && reduce->axes.empty();
  std::string text = fmt::format("{} = {}{}\n", declaration_text(layer.output, result.name, result.shape),
                                 is_elementwise ? fmt::format("elementwise({})", ids_text(layer.inputs))
                                                : operation_text(layer.core, layer.inputs),
                                 sources_text(layer.sources));
  if (layer.weights)
    text += fmt::format("  weights {} {}\n", shape_text(layer.weights->shape),
                        elements_text(layer.weights->data));
  if (layer.bias) text += fmt::format("  bias {}\n", elements_text(layer.bias->data));
  text += affine_line(layer.channels);
  if (layer.activation) text += activation_lines(*layer.activation);
  if (const auto& mixing = layer.mixing) {
    text += fmt::format("  mix {} %{} own_gain={:g} operand_gain={:g}\n", name_in(mix_names, mixing->kind),
                        mixing->operand, mixing->own_gain, mixing->operand_gain);
  }
  if (layer.last_function) text += activation_lines(*layer.last_function);
  if (layer.clamp != Range::everything())
    text += fmt::format("  clamp {:g}..{:g}\n", layer.clamp.low, layer.clamp.high);
  if (layer.to_whole) text += fmt::format("  {}\n", name_in(unary_kind_names, *layer.to_whole));
  return text;
}

// What is settled about a value's codes before any range is looked at.
std::string settled_lines(const Plan& plan, ValueId value) {
  std::string text;
  if (const auto& grid = plan.grids[value])
    text += fmt::format("  grid int{} scale={} zero_point={}\n", grid->bits, grid->scale, grid->zero_point);
  if (const auto& whole = plan.whole[value])
    text += fmt::format("  whole numbers {:g}..{:g}\n", whole->low, whole->high);
  return text;
}

}  // namespace

std::string plan_text(const Plan& plan) {
  std::string text;
  std::vector<bool> printed(plan.values.size());
  for (const Port& port : plan.inputs)
    text += port_line("input", port, plan.values[port.value].shape) + settled_lines(plan, port.value);
  for (const FusedLayer& layer : plan.layers) {
    text += constant_lines(plan.values, layer.reads(), printed);
    text += fused_layer_lines(layer, plan.values[layer.output]) + settled_lines(plan, layer.output);
  }
  for (const Port& port : plan.outputs) {
    text += constant_lines(plan.values, {port.value}, printed);
    text += port_line("output", port, plan.values[port.value].shape);
  }
  return text;
}

}  // namespace nngen
