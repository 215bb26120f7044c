#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "passes/passes.h"

namespace nngen {
namespace {

// An operator and its operands as numbers. Fields are bound by position, so a new one cannot be overlooked.
class NodeKey {
 public:
  NodeKey(const Operator& op, const std::vector<ValueId>& operands) {
    append(op.index(), operands);
    std::visit([&](const auto& each) { add(each); }, op);
  }

  bool operator<(const NodeKey& other) const { return numbers_ < other.numbers_; }

 private:
  template <typename... Fields>
  void append(const Fields&... fields) {
    (add(fields), ...);
  }

  template <typename Field>
  void add(const Field& field) {
    if constexpr (std::is_same_v<Field, float>) {
      numbers_.push_back(std::bit_cast<int32_t>(field));
    } else if constexpr (std::is_same_v<Field, double>) {
      numbers_.push_back(std::bit_cast<int64_t>(field));
    } else if constexpr (std::is_scalar_v<Field>) {
      numbers_.push_back(static_cast<int64_t>(field));
    } else if constexpr (std::ranges::range<Field>) {
      numbers_.push_back(std::ssize(field));
      numbers_.insert(numbers_.end(), field.begin(), field.end());
    } else if constexpr (std::is_same_v<Field, Window>) {
      const auto& [kernel, stride, dilation, pad_begin, pad_end] = field;
      append(kernel, stride, dilation, pad_begin, pad_end);
    } else if constexpr (std::is_same_v<Field, Conv>) {
      const auto& [window, groups, quantized_weights, own_share] = field;
      append(window, groups, quantized_weights, own_share);
    } else if constexpr (std::is_same_v<Field, Normalize>) {
      const auto& [axes, order, centres, guard, least] = field;
      append(axes, order, centres, guard, least);
    } else if constexpr (is_one_of<Field, Reduce, Unary, Slice>) {
      const auto& [first, second, third] = field;
      append(first, second, third);
    } else if constexpr (is_one_of<Field, MaxPool, Softmax>) {
      const auto& [first, second] = field;
      append(first, second);
    } else if constexpr (!std::is_empty_v<Field>) {
      const auto& [only] = field;
      append(only);
    }
  }

  template <typename Type, typename... Types>
  static constexpr bool is_one_of = (std::is_same_v<Type, Types> || ...);

  std::vector<int64_t> numbers_;
};

// For each constant the first of the same shape and bits; any other value stands for itself.
std::vector<ValueId> first_equal_constants(const Graph& graph) {
  const auto before = [](const FloatTensor* a, const FloatTensor* b) {
    if (a->shape != b->shape) return a->shape < b->shape;
    return std::memcmp(a->data.data(), b->data.data(), a->data.size() * sizeof(float)) < 0;
  };
  std::map<const FloatTensor*, ValueId, decltype(before)> seen;
  std::vector<ValueId> first(graph.values.size());
  for (ValueId value = 0; value < std::ssize(first); ++value) {
    const FloatTensor* constant = graph.values[value].constant.get();
    first[value] = constant ? seen.try_emplace(constant, value).first->second : value;
  }
  return first;
}

// Element-wise results that start a layer and have one reader. A Binary gets such an operand for nothing, in
// its own layer; shared, it would cost one more.
std::vector<bool> find_free_operands(const Graph& graph) {
  const std::vector<int> uses = count_uses(graph);
  std::vector<bool> free(graph.values.size()), ends_layer(graph.values.size());
  for (const Node& node : graph.nodes) {
    ends_layer[node.output] = can_take_element_wise(node.op);
    const auto computed =
        std::ranges::count_if(node.inputs, [&](ValueId input) { return !graph.values[input].constant; });
    free[node.output] = is_element_wise(node.op) && computed == 1 && uses[node.output] == 1 &&
                        std::ranges::none_of(node.inputs, [&](ValueId input) { return ends_layer[input]; });
  }
  return free;
}

}  // namespace

void merge_duplicates(Graph& graph) {
  std::vector<ValueId> first = first_equal_constants(graph);
  const std::vector<bool> free = find_free_operands(graph);
  std::vector<bool> is_output(graph.values.size());
  for (const Port& port : graph.outputs) is_output[port.value] = true;
  const auto is_constant = [&](ValueId value) { return graph.values[value].constant != nullptr; };

  std::map<NodeKey, Node*> seen;
  for (Node& node : graph.nodes) {
    // Shared padding would tie the scales of all the tensors that it pads.
    if (std::ranges::all_of(node.inputs, is_constant)) continue;
    std::vector<ValueId> operands;
    for (ValueId& input : node.inputs) {
      operands.push_back(first[input]);
      const bool stays = is_constant(input) || (free[input] && std::holds_alternative<Binary>(node.op));
      if (!stays) input = first[input];
    }
    Node* const earlier = seen.try_emplace({node.op, operands}, &node).first->second;
    if (earlier == &node || is_output[node.output]) continue;
    first[node.output] = earlier->output;
    absorb_later(*earlier, node);
  }
}

}  // namespace nngen
