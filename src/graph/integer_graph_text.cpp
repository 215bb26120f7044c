#include "graph/integer_graph_text.h"

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/shapes.h"
#include "graph/graph_text.h"
#include "graph/kind_names.h"

namespace nngen {
namespace {

template <typename Items, typename Field = std::identity>
std::string span_text(const Items& items, Field field = {}) {
  const auto [least, most] = std::ranges::minmax(items, {}, field);
  const int64_t low = std::invoke(field, least), high = std::invoke(field, most);
  return low == high ? fmt::to_string(low) : fmt::format("{}..{}", low, high);
}

std::string quantization_text(const Quantization& quantization) {
  return fmt::format("scale={:g} zero_point={}", quantization.scale, quantization.zero_point);
}

std::string codes_line(const IntegerValue& value) {
  return fmt::format("  codes int{} {}\n", value.bits, quantization_text(value.quantization));
}

std::string epilogue_lines(const Epilogue& epilogue) {
  const auto& channels = epilogue.channels;
  std::string text =
      fmt::format("  channels {} bias={} multiplier={} shift={}\n", channels.size(),
                  span_text(channels, &ChannelScale::bias), span_text(channels, &ChannelScale::multiplier),
                  span_text(channels, &ChannelScale::shift));
  if (const auto& table = epilogue.table) {
    text += fmt::format("  {}table {} base={}\n", epilogue.table_last ? "last " : "",
                        name_in(table_spacing_names, table->spacing),
                        span_text(table->segments, &Table::Segment::base));
  }
  if (epilogue.mix != Mix::none) {
    text += fmt::format("  mix {} zero_point={} multiplier={}\n", name_in(mix_names, epilogue.mix),
                        epilogue.operand_zero_point, epilogue.operand_multiplier);
  }
  return text +
         fmt::format("  saturate {}..{} shift={}\n", epilogue.low, epilogue.high, epilogue.output_shift);
}

std::string integer_attributes_text(const IntegerOperator& op) {
  return std::visit(
      Overloaded{[](const IntegerConv& conv) {
                   return attributes_text(Conv{conv.window, conv.groups});
                 },
                 [](const IntegerMatMul&) { return std::string(); },
                 [](const IntegerSum& sum) {
                   return (sum.axes.empty() ? "" : fmt::format(" axes={}", fmt::join(sum.axes, ","))) +
                          (sum.weight_shift == 0 ? "" : fmt::format(" weight={}", 1 << sum.weight_shift));
                 },
                 [](const IntegerMaxPool& pool) {
                   return fmt::format("{} pad_code={}", attributes_text(MaxPool{pool.window}), pool.pad_code);
                 },
                 [](const auto& as_in_float) { return attributes_text(as_in_float); }},
      op);
}

std::string integer_layer_lines(const Layer& layer, const IntegerValue& result) {
  std::string text =
      fmt::format("{} = {}({}){}{}\n", declaration_text(layer.output, result.name, result.shape),
                  integer_operator_type_names.at(layer.op.index()), ids_text(layer.inputs),
                  integer_attributes_text(layer.op), sources_text(layer.sources));
  if (const auto* conv = std::get_if<IntegerConv>(&layer.op)) {
    text += fmt::format("  weights {} int{} in {}\n", shape_text(conv->weights->shape), conv->weight_bits,
                        span_text(conv->weights->data));
  }
  std::visit(
      [&](const auto& op) {
        if constexpr (requires { op.epilogue; }) text += epilogue_lines(op.epilogue);
      },
      layer.op);
  return text + codes_line(result);
}

std::string integer_port_lines(std::string_view direction, const IntegerPort& port,
                               const IntegerValue& value) {
  std::string text = port_line(direction, port, value.shape);
  for (const Part& part : port.parts) {
    text += fmt::format("  part {} at [{}] int{} {}\n", shape_text(part.shape), fmt::join(part.start, ","),
                        value.bits, quantization_text(part.quantization));
  }
  return text;
}

}  // namespace

std::string integer_graph_text(const IntegerGraph& graph) {
  std::string text;
  for (const IntegerPort& port : graph.inputs)
    text += integer_port_lines("input", port, graph.values[port.value]);
  for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
    const IntegerValue& value = graph.values[id];
    if (!value.constant) continue;
    text += fmt::format("{} = constant in {}\n{}", declaration_text(id, value.name, value.shape),
                        span_text(value.constant->data), codes_line(value));
  }
  for (size_t index = 0; index < graph.layers.size(); ++index) {
    const Layer& layer = graph.layers[index];
    text += fmt::format("layer {}: {}", index, integer_layer_lines(layer, graph.values[layer.output]));
  }
  for (const IntegerPort& port : graph.outputs)
    text += integer_port_lines("output", port, graph.values[port.value]);
  return text;
}

}  // namespace nngen
