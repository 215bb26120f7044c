#include <algorithm>
#include <utility>

#include "passes/passes.h"

namespace nngen {
namespace {

constexpr int deepest_join = 4;
constexpr size_t most_joined_parts = 16;

struct AxisRange {
  int axis;
  int64_t start, size;
};

std::optional<AxisRange> range_of(const Slice& slice, const Shape& whole) {
  std::optional<AxisRange> range;
  for (int axis = 0; axis < std::ssize(whole); ++axis) {
    if (slice.step[axis] != 1 || (range && slice.shape[axis] != whole[axis])) return std::nullopt;
    if (slice.shape[axis] != whole[axis]) range = {axis, slice.start[axis], slice.shape[axis]};
  }
  return range;
}

class ConcatUndoer {
 public:
  explicit ConcatUndoer(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        nodes_(std::exchange(graph.nodes, {})),
        producers_(graph.values.size()) {
    for (const Node& node : nodes_) producers_[node.output] = &node;
  }

  void run() {
    std::vector<int> partings(graph_.values.size());
    for (const Node& node : nodes_) partings[node.inputs[0]] += parted_range(node).has_value();
    for (const Node& node : nodes_) {
      const std::optional<AxisRange> range = parted_range(node);
      if (!range || partings[node.inputs[0]] != uses_[node.inputs[0]]) {
        graph_.nodes.push_back(node);
        continue;
      }
      const ValueId part = join_again(node.inputs[0], *range);
      graph_.nodes.push_back({Reshape{graph_.shape(node.output)}, {part}, node.output, node.sources});
    }
  }

 private:
  std::optional<AxisRange> parted_range(const Node& node) const {
    const auto* slice = std::get_if<Slice>(&node.op);
    const std::optional<AxisRange> range =
        slice ? range_of(*slice, graph_.shape(node.inputs[0])) : std::nullopt;
    return range && was_apart(node.inputs[0], *range, 0) ? range : std::nullopt;
  }

  // The input of a Concat along the range's axis that is just that range, or -1.
  ValueId part_at(const Node& concat, AxisRange range) const {
    for (const ValueId part : concat.inputs) {
      if (range.start == 0 && graph_.shape(part)[range.axis] == range.size) return part;
      range.start -= graph_.shape(part)[range.axis];
    }
    return -1;
  }

  bool was_apart(ValueId value, const AxisRange& range, int depth) const {
    const Node* node = producers_[value];
    if (!node || depth == deepest_join || (depth > 0 && uses_[value] > 1) ||
        node->inputs.size() > most_joined_parts)
      return false;
    const auto* concat = std::get_if<Concat>(&node->op);
    if (concat && concat->axis == range.axis) return part_at(*node, range) >= 0;
    const Shape &from = graph_.shape(node->inputs[0]), &to = graph_.shape(value);
    const bool keeps_axis = std::holds_alternative<Reshape>(node->op) && range.axis < std::ssize(from) &&
                            std::equal(to.begin(), to.begin() + range.axis + 1, from.begin());
    return (concat || keeps_axis) && std::ranges::all_of(node->inputs, [&](ValueId input) {
             return was_apart(input, range, depth + 1);
           });
  }

  ValueId join_again(ValueId value, const AxisRange& range) {
    const Node& node = *producers_[value];
    Operator op = node.op;
    if (auto* reshape = std::get_if<Reshape>(&op)) {
      reshape->shape[range.axis] = range.size;
    } else if (std::get<Concat>(op).axis == range.axis) {
      return part_at(node, range);
    }
    std::vector<ValueId> parts;
    parts.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) parts.push_back(join_again(input, range));
    return add_moved_node(graph_, op, parts, node);
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<Node> nodes_;
  std::vector<const Node*> producers_;
};

}  // namespace

void undo_concats(Graph& graph) { ConcatUndoer(graph).run(); }

}  // namespace nngen
