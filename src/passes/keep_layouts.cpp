// Importers wrap each dense layer and MatMul in views. Here the work between two of them moves inside those
// views, which then cancel.
#include <utility>

#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

const Transpose to_channels_first{{0, 3, 1, 2}}, to_channels_last{{0, 2, 3, 1}};

// A value's twin has the same last axes, with all the others as one: (1, C, rows, 1), or (matrices, M, N).
class LayoutKeeper {
 public:
  enum class Layout { dense, matrices };

  LayoutKeeper(Graph& graph, Layout layout)
      : graph_(graph),
        is_dense_(layout == Layout::dense),
        kept_axes_(is_dense_ ? 1 : 2),
        twins_(graph.values.size(), -1) {}

  void run() {
    for (const Node& node : std::exchange(graph_.nodes, {})) {
      if (std::optional<Operator> op = twin_operator(node)) {
        move_inside(node, *op);
        continue;
      }
      graph_.nodes.push_back(node);
      const ValueId input = node.inputs[0];
      if (std::holds_alternative<Reshape>(node.op) && last_axes(node.output) == last_axes(input))
        twins_[node.output] = twins_[input];
      if (!is_dense_ && std::holds_alternative<MatMul>(node.op)) twins_[node.output] = node.output;
      if (is_dense_ && is_transpose(node, to_channels_last) && is_one_column(graph_.shape(node.output)))
        twins_[node.output] = input;
      if (is_dense_ && is_transpose(node, to_channels_first) && is_one_column(graph_.shape(input)) &&
          twins_[input] >= 0)
        graph_.nodes.back() = {Reshape{graph_.shape(node.output)}, {twins_[input]}, node.output};
    }
  }

 private:
  static bool is_transpose(const Node& node, const Transpose& wanted) {
    const auto* transpose = std::get_if<Transpose>(&node.op);
    return transpose && transpose->permutation == wanted.permutation;
  }
  static bool is_one_column(const Shape& channels_last) {
    return channels_last[0] == 1 && channels_last[2] == 1;
  }

  Shape last_axes(ValueId value) const {
    const Shape& shape = graph_.shape(value);
    return std::ssize(shape) < kept_axes_ ? Shape{} : Shape{shape.end() - kept_axes_, shape.end()};
  }

  std::optional<Operator> twin_operator(const Node& node) const {
    const int rank = static_cast<int>(graph_.shape(node.output).size());
    if (rank < kept_axes_) return std::nullopt;
    if (const auto* norm = std::get_if<Normalize>(&node.op);
        norm && is_dense_ && norm->axes == std::vector{rank - 1}) {
      Normalize turned = *norm;
      turned.axes = {1};
      return turned;
    }
    const auto leads = [&](ValueId input) {
      return twins_[input] >= 0 && graph_.shape(input) == graph_.shape(node.output);
    };
    // Most operands need only a view. A mask for each member of a batch is worth its copy.
    const auto follows = [&](ValueId input) {
      const int64_t count = leading_count(input);
      return !is_dense_ || count == 1 || count == leading_count(node.output);
    };
    if (is_element_wise(node.op) && std::ranges::any_of(node.inputs, leads) &&
        std::ranges::all_of(node.inputs, follows))
      return node.op;
    if (is_dense_ || twins_[node.inputs[0]] < 0) return std::nullopt;
    if (const auto* softmax = std::get_if<Softmax>(&node.op); softmax && softmax->axis >= rank - 2)
      return Softmax{softmax->axis + 3 - rank, softmax->logarithm};
    Transpose swap{std::vector<int>(rank)};
    std::iota(swap.permutation.begin(), swap.permutation.end(), 0);
    std::swap(swap.permutation[rank - 2], swap.permutation[rank - 1]);
    return is_transpose(node, swap) ? std::optional<Operator>(swap_matrix_axes) : std::nullopt;
  }

  int64_t leading_count(ValueId value) const {
    return element_count(graph_.shape(value)) / element_count(last_axes(value));
  }

  void move_inside(const Node& node, const Operator& op) {
    std::vector<ValueId> operands;
    operands.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) operands.push_back(twin_of(input, node.output));
    ValueId result = twins_[node.output] = add_moved_node(graph_, op, operands, node);
    if (is_dense_) result = view(to_channels_last, result);
    graph_.nodes.push_back({Reshape{graph_.shape(node.output)}, {result}, node.output});
  }

  ValueId twin_of(ValueId operand, ValueId result) {
    if (leading_count(operand) != 1 && leading_count(operand) != leading_count(result)) {
      Shape whole = graph_.shape(result);
      std::ranges::copy(last_axes(operand), whole.end() - kept_axes_);
      return new_twin(view(Expand{whole}, operand));
    }
    if (graph_.values[operand].constant) return new_twin(operand);
    return twins_[operand] >= 0 ? twins_[operand] : twins_[operand] = new_twin(operand);
  }

  ValueId new_twin(ValueId value) {
    const Shape last = last_axes(value);
    if (!is_dense_) return view(Reshape{{leading_count(value), last[0], last[1]}}, value);
    return view(to_channels_first, view(Reshape{{1, leading_count(value), 1, last[0]}}, value));
  }

  template <typename View>
  ValueId view(const View& op, ValueId value) {
    const Value source = graph_.values[value];
    if (source.constant) return graph_.add_constant(move_data(op, *source.constant), source.name);
    const ValueId result = graph_.add_node(op, {value});
    graph_.values[result].name = source.name;
    return result;
  }

  Graph& graph_;
  bool is_dense_;
  int kept_axes_;
  std::vector<ValueId> twins_;
};

}  // namespace

void stay_in_dense_layout(Graph& graph) { LayoutKeeper(graph, LayoutKeeper::Layout::dense).run(); }
void stay_in_matrix_layout(Graph& graph) { LayoutKeeper(graph, LayoutKeeper::Layout::matrices).run(); }

}  // namespace nngen
