#include "graph/graph_text.h"

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/shapes.h"
#include "graph/kind_names.h"
#include "io/stage_dump.h"

namespace nngen {
namespace {

std::string window_text(const Window& window) {
  std::string text = fmt::format(" kernel={}", fmt::join(window.kernel, "x"));
  const Window plain;
  if (window.stride != plain.stride) text += fmt::format(" stride={}", fmt::join(window.stride, "x"));
  if (window.dilation != plain.dilation) text += fmt::format(" dilation={}", fmt::join(window.dilation, "x"));
  if (window.pad_begin != plain.pad_begin || window.pad_end != plain.pad_end)
    text += fmt::format(" pads={},{}", fmt::join(window.pad_begin, ","), fmt::join(window.pad_end, ","));
  return text;
}

std::string switch_text(bool is_set, const std::string& name) { return is_set ? " " + name : ""; }

std::string operator_word(const Operator& op) {
  if (const auto* unary = std::get_if<Unary>(&op)) return name_in(unary_kind_names, unary->kind);
  if (const auto* binary = std::get_if<Binary>(&op)) return name_in(binary_kind_names, binary->kind);
  return operator_type_names.at(op.index());
}

}  // namespace

std::string attributes_text(const Operator& op) {
  return std::visit(
      Overloaded{
          [](const Conv& conv) {
            return window_text(conv.window) +
                   switch_text(conv.groups != 1, fmt::format("groups={}", conv.groups)) +
                   switch_text(conv.quantized_weights, "quantized_weights");
          },
          [](const MatMul&) { return std::string(); },
          [](const MaxPool& pool) {
            return window_text(pool.window) + switch_text(pool.pads_with_zero, "pads_with_zero");
          },
          [](const Reduce& reduce) {
            return fmt::format(" kind={} axes={}{}", name_in(reduce_kind_names, reduce.kind),
                               fmt::join(reduce.axes, ","), switch_text(reduce.last_index, "last_index"));
          },
          [](const Softmax& softmax) {
            return fmt::format(" axis={}{}", softmax.axis, switch_text(softmax.logarithm, "logarithm"));
          },
          [](const Normalize& norm) {
            return fmt::format(" axes={} order={}{} {}={}", fmt::join(norm.axes, ","), norm.order,
                               switch_text(norm.centres, "centres"), name_in(guard_names, norm.guard),
                               norm.least);
          },
          [](const Unary& unary) {
            return switch_text(unary.alpha != 0 || unary.beta != 0,
                               fmt::format("alpha={} beta={}", unary.alpha, unary.beta));
          },
          [](const Binary&) { return std::string(); }, [](const Reshape&) { return std::string(); },
          [](const Transpose& transpose) {
            return fmt::format(" permutation={}", fmt::join(transpose.permutation, ","));
          },
          [](const Slice& slice) {
            return fmt::format(" start={} step={}", fmt::join(slice.start, ","), fmt::join(slice.step, ","));
          },
          [](const Expand&) { return std::string(); },
          [](const Concat& concat) { return fmt::format(" axis={}", concat.axis); }},
      op);
}

std::string operation_text(const Operator& op, const std::vector<ValueId>& inputs) {
  return fmt::format("{}({}){}", operator_word(op), ids_text(inputs), attributes_text(op));
}

std::string sources_text(const std::vector<std::string>& sources) {
  std::string text;
  for (const std::string& source : sources) text += (text.empty() ? " from " : ", ") + quoted_name(source);
  return text;
}

std::string ids_text(const std::vector<ValueId>& ids) {
  return ids.empty() ? "" : fmt::format("%{}", fmt::join(ids, ", %"));
}

std::string declaration_text(ValueId id, const std::string& name, const Shape& shape) {
  return fmt::format("%{}{} {}", id, name.empty() ? "" : " " + quoted_name(name), shape_text(shape));
}

std::string port_line(std::string_view direction, const Port& port, const Shape& shape) {
  std::string line = fmt::format("{} {} {}", direction, declaration_text(port.value, port.name, shape),
                                 name_in(element_type_names, port.type));
  if (port.grid) line += fmt::format(" scale={} zero_point={}", port.grid->scale, port.grid->zero_point);
  if (port.head) line += fmt::format(" head={}", name_in(head_kind_names, port.head->kind));
  return line + "\n";
}

std::string elements_text(const std::vector<float>& elements) {
  constexpr size_t most_listed = 4;
  if (elements.size() <= most_listed) return fmt::format("[{:g}]", fmt::join(elements, ", "));
  const auto [low, high] = std::ranges::minmax(elements);
  return fmt::format("in {:g}..{:g}", low, high);
}

std::string constant_lines(const std::vector<Value>& values, const std::vector<ValueId>& ids,
                           std::vector<bool>& printed) {
  std::string text;
  for (const ValueId id : ids) {
    const Value& value = values[id];
    if (!value.constant || printed[id]) continue;
    printed[id] = true;
    text += fmt::format("{} = constant {}\n", declaration_text(id, value.name, value.shape),
                        elements_text(value.constant->data));
  }
  return text;
}

std::string graph_text(const Graph& graph) {
  std::string text;
  std::vector<bool> printed(graph.values.size());
  for (const Port& port : graph.inputs) text += port_line("input", port, graph.shape(port.value));
  for (const Node& node : graph.nodes) {
    const Value& result = graph.values[node.output];
    text += constant_lines(graph.values, node.inputs, printed);
    text += fmt::format("{} = {}{}\n", declaration_text(node.output, result.name, result.shape),
                        operation_text(node.op, node.inputs), sources_text(node.sources));
  }
  for (const Port& port : graph.outputs) {
    text += constant_lines(graph.values, {port.value}, printed);
    text += port_line("output", port, graph.shape(port.value));
  }
  return text;
}

}  // namespace nngen
