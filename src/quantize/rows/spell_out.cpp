#include "quantize/rows/spell_out.h"

#include <boost/range/adaptor/reversed.hpp>

#include "graph/operator_kinds.h"
#include "passes/passes.h"
#include "quantize/rows/norms.h"
#include "quantize/rows/softmax.h"

namespace nngen {
namespace {

// What norms read, the sums that lead there, and their views. A quiet row of it has few codes even in 16
// bits.
std::vector<bool> find_residual_stream(const Graph& graph) {
  std::vector<bool> stream(graph.values.size());
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    if (std::holds_alternative<Normalize>(node.op)) stream[node.inputs[0]] = true;
    const bool adds = is_binary(node.op, Binary::Kind::add) || is_binary(node.op, Binary::Kind::subtract);
    if (!stream[node.output] || !(adds || is_movement(node.op))) continue;
    for (const ValueId input : node.inputs) stream[input] = true;
  }
  for (const Node& node : graph.nodes) {
    if (is_movement(node.op) && stream[node.inputs[0]]) stream[node.output] = true;
  }
  return stream;
}

std::vector<bool> find_values_before_array(const Graph& graph) {
  std::vector<bool> before(graph.values.size());
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    if (!before[node.output] && !uses_array(node.op)) continue;
    for (const ValueId input : node.inputs) before[input] = true;
  }
  return before;
}

void drop_unread_nodes(Graph& graph) {
  std::vector<bool> read(graph.values.size());
  for (const Port& output : graph.outputs) read[output.value] = true;
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    if (!read[node.output]) continue;
    for (const ValueId input : node.inputs) read[input] = true;
  }
  std::erase_if(graph.nodes, [&](const Node& node) { return !read[node.output]; });
}

// The array reads a copy of the stream, which may have 8 bits and gains of its own.
ValueId narrow_copy(NodeWriter& writer, ValueId value) {
  const Value original = writer.graph.values[value];
  if (original.shape.size() != 4) return writer.clipped(value, -Range::infinity);
  const ValueId ones = writer.graph.add_constant(filled_tensor<float>({1, original.shape[1], 1, 1}, 1),
                                                 original.name + ".gains");
  return writer.add(Binary{Binary::Kind::multiply}, {value, ones});
}

}  // namespace

Decomposition spell_out_rows(const Graph& graph, const FrameSource& frames, bool narrow) {
  NodeWriter writer(graph, {});
  SoftmaxWriter softmaxes(writer, graph, survey_masks(graph, frames), narrow);
  const std::vector<bool> stream = find_residual_stream(graph);
  const std::vector<bool> before_array = find_values_before_array(graph);
  const Grids grids = find_grids(graph);
  std::map<ValueId, ValueId> copies;
  for (const Node& node : graph.nodes) {
    writer.stand_for(node);
    if (std::holds_alternative<Softmax>(node.op)) {
      softmaxes.write(node);
    } else if (std::holds_alternative<Normalize>(node.op)) {
      write_norm(writer, node, narrow && before_array[node.output]);
    } else if (!softmaxes.write_reader(node)) {
      std::vector<ValueId> operands = node.inputs;
      for (ValueId& operand : operands) {
        if (!narrow || !uses_array(node.op) || !stream[operand] || grids[operand]) continue;
        const auto [copy, is_new] = copies.try_emplace(operand);
        operand = is_new ? copy->second = narrow_copy(writer, operand) : copy->second;
      }
      writer.finish(node.op, operands, node.output);
    }
  }
  for (ValueId value = 0; value < std::ssize(stream); ++value) {
    if (stream[value]) writer.hints.wide.insert(value);
  }
  drop_unread_nodes(writer.graph);
  return {std::move(writer.graph), std::move(writer.hints)};
}

}  // namespace nngen
