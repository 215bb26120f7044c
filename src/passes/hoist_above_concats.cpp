#include <algorithm>
#include <utility>

#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr size_t most_hoisted_parts = 16;  // Each hoist repeats a node for every part.

// What of a constant meets `size` elements of `axis` from `start`, as it broadcasts.
FloatTensor constant_for_part(const FloatTensor& constant, int axis, int64_t start, int64_t size) {
  if (constant.shape[axis] == 1) return constant;
  Slice slice{Shape(constant.shape.size(), 0), Shape(constant.shape.size(), 1), constant.shape};
  slice.start[axis] = start;
  slice.shape[axis] = size;
  return move_data(slice, constant);
}

class ConcatHoister {
 public:
  explicit ConcatHoister(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        function_inputs_(find_function_inputs(graph)),
        nodes_(std::exchange(graph.nodes, {})),
        producers_(graph.values.size()),
        joins_(graph.values.size()) {}

  void run() {
    for (const Node& node : nodes_) {
      producers_[node.output] = &node;
      if (is_element_wise(node.op) && hoist(node)) continue;
      graph_.nodes.push_back(node);
      if (std::holds_alternative<Concat>(node.op) && is_mostly_convs(node)) {
        joins_[node.output] = {&node, node.inputs};
      }
    }
  }

 private:
  // A value is these parts, joined as `concat` joins its own.
  struct Join {
    const Node* concat = nullptr;
    std::vector<ValueId> parts;
  };

  // Any other part costs a layer of its own, but on less data than the whole.
  bool is_mostly_convs(const Node& concat) const {
    int64_t fusing = 0;
    for (const ValueId part : concat.inputs) {
      const Node* producer = producers_[part];
      if (graph_.values[part].constant || (producer && std::holds_alternative<Expand>(producer->op))) {
        return false;
      }
      if (producer && std::holds_alternative<Reshape>(producer->op) && uses_[producer->inputs[0]] == 1)
        producer = producers_[producer->inputs[0]];
      if (producer && uses_[part] == 1 && std::holds_alternative<Conv>(producer->op)) {
        fusing += element_count(graph_.shape(part));
      }
    }
    return concat.inputs.size() <= most_hoisted_parts &&
           2 * fusing >= element_count(graph_.shape(concat.output));
  }

  bool hoist(const Node& node) {
    const auto lead = std::ranges::find_if(
        node.inputs, [&](ValueId input) { return function_inputs_[input] && joins_[input].concat; });
    if (lead == node.inputs.end()) return false;
    const Node& concat = *joins_[*lead].concat;
    const auto can_be_cut = [&](ValueId input) {
      return graph_.values[input].constant || joins_[input].concat == &concat;
    };
    if (!std::ranges::all_of(node.inputs, can_be_cut)) return false;

    const int axis = std::get<Concat>(concat.op).axis;
    std::vector<ValueId> parts;
    int64_t start = 0;
    for (size_t part = 0; part < concat.inputs.size(); ++part) {
      const int64_t size = graph_.shape(concat.inputs[part])[axis];
      std::vector<ValueId> operands;
      for (const ValueId input : node.inputs) {
        const Value value = graph_.values[input];
        operands.push_back(
            value.constant
                ? graph_.add_constant(constant_for_part(*value.constant, axis, start, size), value.name)
                : joins_[input].parts[part]);
      }
      parts.push_back(add_moved_node(graph_, node.op, operands, node));
      graph_.values[parts.back()].name += "." + std::to_string(part);
      start += size;
    }
    graph_.nodes.push_back({concat.op, parts, node.output, concat.sources});
    joins_[node.output] = {&concat, std::move(parts)};
    return true;
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<bool> function_inputs_;
  std::vector<Node> nodes_;
  std::vector<const Node*> producers_;
  std::vector<Join> joins_;
};

}  // namespace

void hoist_above_concats(Graph& graph) { ConcatHoister(graph).run(); }

}  // namespace nngen
