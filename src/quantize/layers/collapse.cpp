#include "quantize/layers/collapse.h"

#include <boost/range/adaptor/reversed.hpp>
#include <map>
#include <set>

#include "ops/whole_numbers.h"
#include "quantize/layers/plan.h"

namespace nngen {
namespace {

// The values that are functions of one tensor form a tree of dominators under it. A value that must exist
// becomes a function of its nearest dominator that exists too; what lies between is recomputed in the table.
class Collapser {
 public:
  explicit Collapser(const Graph& graph)
      : graph_(graph), uses_(count_uses(graph)), whole_(graph), places_(graph.values.size()) {
    for (size_t value = 0; value < places_.size(); ++value) places_[value].root = static_cast<ValueId>(value);
    for (size_t index = 0; index < graph.nodes.size(); ++index) place(index);
    for (const Port& output : graph.outputs) places_[output.value].exists = true;
    keep_shared_roundings();
  }

  std::vector<CollapsedNode> collapsed_nodes() const {
    std::vector<CollapsedNode> collapsed;
    for (const Node& node : graph_.nodes) {
      const Place& place = places_[node.output];
      if (place.dominator < 0) {
        collapsed.push_back({node});
      } else if (place.exists) {
        collapsed.push_back(function_node(node.output));
      }
    }
    return collapsed;
  }

 private:
  struct Place {
    ValueId root = -1;
    ValueId dominator = -1;  // Negative unless the value is a function of one tensor.
    int node = -1;
    bool exists = true;
  };

  std::vector<ValueId> variables(const Node& node) const {
    std::vector<ValueId> found = node.inputs;
    std::erase_if(found, [&](ValueId input) { return is_scalar_constant(graph_.values[input]); });
    return found;
  }

  void place(size_t index) {
    const Node& node = graph_.nodes[index];
    const std::vector<ValueId> operands = variables(node);
    Place& place = places_[node.output];
    place.node = static_cast<int>(index);
    const bool is_binary = std::holds_alternative<Binary>(node.op);
    const bool is_pointwise = is_binary || std::holds_alternative<Unary>(node.op);
    if (!is_pointwise || (!operands.empty() && places_[operands[0]].root != places_[operands.back()].root)) {
      for (const ValueId input : node.inputs) places_[input].exists = true;
      return;
    }
    const ValueId first = operands.empty() ? node.inputs[0] : operands[0];
    place.dominator = operands.size() == 2 ? common_dominator(first, operands[1]) : first;
    // No table is exact on so many whole numbers, so these nodes stay apart.
    const auto* unary = std::get_if<Unary>(&node.op);
    if ((unary && makes_whole(*unary)) || (whole_.counts_far(node.output) && whole_.counts_far(first))) {
      for (const ValueId input : operands) places_[input].exists = true;
      if (operands.size() == 2) place.dominator = -1;
      return;
    }
    // A leading scale or offset stays apart: in the channels it keeps the function's zero on a knot.
    place.exists = is_binary && operands.size() == 1 && places_[first].root == first && uses_[first] == 1;
    if (!place.exists) place.root = places_[first].root;
  }

  // A rounded value that two functions read is stored, in place of the unrounded one before it.
  void keep_shared_roundings() {
    std::vector<int> readers(places_.size());
    for (const Node& node : boost::adaptors::reverse(graph_.nodes)) {
      Place& place = places_[node.output];
      if (place.dominator < 0) continue;
      place.exists |= readers[node.output] > 1 && grid_of(node.op);
      readers[place.dominator] += place.exists ? 1 : readers[node.output];
    }
  }

  ValueId common_dominator(ValueId a, ValueId b) const {
    while (a != b) {
      ValueId& later = places_[a].node > places_[b].node ? a : b;
      later = places_[later].dominator;
    }
    return a;
  }

  std::set<int> nodes_between(ValueId source, ValueId output) const {
    std::set<int> nodes;
    for (std::vector<ValueId> pending{output}; !pending.empty();) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (value == source || !nodes.insert(places_[value].node).second) continue;
      for (const ValueId input : variables(graph_.nodes[places_[value].node])) pending.push_back(input);
    }
    return nodes;
  }

  CollapsedNode function_node(ValueId output) const {
    ValueId source = places_[output].dominator;
    while (!places_[source].exists) source = places_[source].dominator;
    CollapsedNode collapsed{{Unary{}, {source}, output}, ScalarFunction{}};
    auto& program = collapsed.function->instructions;
    std::map<ValueId, int> registers{{source, 0}};
    const auto define = [&](ValueId value, const ScalarFunction::Instruction& instruction) {
      program.push_back(instruction);
      registers[value] = static_cast<int>(program.size());
    };
    for (const int index : nodes_between(source, output)) {
      const Node& node = graph_.nodes[index];
      for (const ValueId input : node.inputs) {
        if (!registers.contains(input)) define(input, {graph_.values[input].constant->data[0]});
      }
      ScalarFunction::Instruction instruction{{}, registers[node.inputs[0]], registers[node.inputs.back()]};
      if (const auto* unary = std::get_if<Unary>(&node.op)) instruction.op = *unary;
      if (const auto* binary = std::get_if<Binary>(&node.op)) instruction.op = *binary;
      define(node.output, instruction);
      collapsed.sources.insert(collapsed.sources.end(), node.sources.begin(), node.sources.end());
    }
    return collapsed;
  }

  const Graph& graph_;
  std::vector<int> uses_;
  WholeNumbers whole_;
  std::vector<Place> places_;
};

}  // namespace

std::vector<CollapsedNode> collapse_functions(const Graph& graph) {
  return Collapser(graph).collapsed_nodes();
}

}  // namespace nngen
