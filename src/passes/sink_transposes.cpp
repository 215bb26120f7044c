#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <utility>

#include "base/overloaded.h"
#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

using AxisOrder = std::vector<int>;

template <typename Item>
std::vector<Item> permuted(const std::vector<Item>& items, const AxisOrder& order) {
  std::vector<Item> result;
  result.reserve(order.size());
  for (const int axis : order) result.push_back(items[axis]);
  return result;
}

AxisOrder inverse_order(const AxisOrder& order) {
  AxisOrder inverse(order.size());
  for (int axis = 0; axis < std::ssize(order); ++axis) inverse[order[axis]] = axis;
  return inverse;
}

bool works_in_any_order(const Operator& op) {
  return is_element_wise(op) || std::holds_alternative<Concat>(op) || std::holds_alternative<Slice>(op) ||
         std::holds_alternative<Expand>(op) || std::holds_alternative<Reduce>(op) ||
         std::holds_alternative<Softmax>(op);
}

// One along the channels is where gains can reach it.
bool is_movable_norm(const Operator& op) {
  const auto* norm = std::get_if<Normalize>(&op);
  return norm && norm->axes != std::vector{1};
}

// What does before a Transpose by `order` what `op` does after it.
Operator before_transpose(Operator op, const AxisOrder& order) {
  const AxisOrder back = inverse_order(order);
  const auto renumber_all = [&](std::vector<int>& axes) {
    axes = permuted(order, axes);
    std::ranges::sort(axes);
  };
  const Overloaded renumber{
      [&](Concat& concat) { concat.axis = order[concat.axis]; },
      [&](Softmax& softmax) { softmax.axis = order[softmax.axis]; },
      [&](Reduce& reduce) { renumber_all(reduce.axes); },
      [&](Normalize& norm) { renumber_all(norm.axes); },
      [&](Slice& slice) {
        slice = {permuted(slice.start, back), permuted(slice.step, back), permuted(slice.shape, back)};
      },
      [&](Expand& expand) { expand.shape = permuted(expand.shape, back); },
      [](auto&) {},
  };
  std::visit(renumber, op);
  return op;
}

// A node that works on transposed values is replaced by one on their sources, and a Transpose of its result.
// That Transpose dies if its readers are all replaced in turn.
class TransposeSinker {
 public:
  explicit TransposeSinker(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        nodes_(std::exchange(graph.nodes, {})),
        producers_(graph.values.size()),
        transposes_(graph.values.size()),
        wished_(graph.values.size()) {
    for (const Node& node : nodes_) producers_[node.output] = &node;
    for (const Node& node : boost::adaptors::reverse(nodes_)) pass_wish_back(node);
  }

  void run() {
    for (const Node& node : nodes_) {
      if (const auto* transpose = std::get_if<Transpose>(&node.op)) {
        define(node.output, compose(node.inputs[0], transpose->permutation), node.sources);
      } else if (const AxisOrder order = order_to_pass(node); !order.empty()) {
        std::vector<ValueId> operands;
        operands.reserve(node.inputs.size());
        for (const ValueId input : node.inputs) operands.push_back(turned_back(input, order));
        define(node.output,
               {add_moved_node(graph_, before_transpose(node.op, order), operands, node), order});
      } else {
        graph_.nodes.push_back(node);
      }
    }
  }

 private:
  struct Transposed {
    ValueId source = -1;
    AxisOrder order;

    bool moves_axes() const { return !std::ranges::is_sorted(order); }
  };

  bool is_fill(ValueId value) const {
    const Node* producer = producers_[value];
    const bool expands = producer && std::holds_alternative<Expand>(producer->op);
    return graph_.values[expands ? producer->inputs[0] : value].constant != nullptr;
  }

  bool is_padding(const Node& node) const {
    return std::holds_alternative<Concat>(node.op) &&
           std::ranges::any_of(node.inputs, [&](ValueId input) { return is_fill(input); });
  }

  // Padding of an input has no Transpose before it, yet must reach the window behind the one after it.
  void pass_wish_back(const Node& node) {
    const auto* transpose = std::get_if<Transpose>(&node.op);
    if (!transpose && !is_padding(node)) return;
    for (const ValueId input : node.inputs) {
      if (uses_[input] != 1) continue;
      wished_[input] = transpose ? inverse_order(transpose->permutation) : wished_[node.output];
    }
  }

  // Empty if the node stays as it is.
  AxisOrder order_to_pass(const Node& node) const {
    if (!works_in_any_order(node.op) && !is_movable_norm(node.op)) return {};
    // The latest computed operand leads, as it is the one whose layer can take a Binary in.
    const bool is_binary = std::holds_alternative<Binary>(node.op);
    const Node* leader = nullptr;
    for (const ValueId input : node.inputs) {
      const Node* producer = producers_[input];
      if (!producer || (is_binary && graph_.shape(input) != graph_.shape(node.output))) continue;
      if (std::holds_alternative<Softmax>(node.op) && input != node.inputs[0]) continue;
      const bool can_lead =
          transposes_[input].moves_axes() || (is_binary && can_take_element_wise(producer->op));
      if (can_lead && (!leader || producer > leader)) leader = producer;
    }
    if (leader && transposes_[leader->output].moves_axes()) return transposes_[leader->output].order;
    return is_padding(node) ? wished_[node.output] : AxisOrder{};
  }

  Transposed compose(ValueId value, const AxisOrder& order) const {
    const Transposed& earlier = transposes_[value];
    if (earlier.source < 0) return {value, order};
    return {earlier.source, permuted(earlier.order, order)};
  }

  // The value whose Transpose by `order` is `value`.
  ValueId turned_back(ValueId value, const AxisOrder& order) {
    const Transpose back{inverse_order(order)};
    if (const Value known = graph_.values[value]; known.constant) {
      return graph_.add_constant(move_data(back, *known.constant), known.name);
    }
    if (is_fill(value)) {
      const Node& expand = *producers_[value];
      return add_moved_node(graph_, before_transpose(expand.op, order),
                            {turned_back(expand.inputs[0], order)}, expand);
    }
    const Transposed whole = compose(value, back.permutation);
    if (!whole.moves_axes()) return whole.source;
    const ValueId turned = graph_.add_node(Transpose{whole.order}, {whole.source});
    graph_.values[turned].name = graph_.values[value].name;
    return turned;
  }

  void define(ValueId value, Transposed transposed, std::vector<std::string> sources = {}) {
    graph_.nodes.push_back({Transpose{transposed.order}, {transposed.source}, value, std::move(sources)});
    transposes_[value] = std::move(transposed);
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<Node> nodes_;
  std::vector<const Node*> producers_;
  std::vector<Transposed> transposes_;
  std::vector<AxisOrder> wished_;
};

}  // namespace

void sink_transposes(Graph& graph) { TransposeSinker(graph).run(); }

}  // namespace nngen
