// Exporters spell a normalisation in many ways. All have a factor for each row, which is a power of the row's
// sum of squares, and a product of the row with it.
#include <cmath>
#include <set>
#include <utility>

#include "graph/operator_kinds.h"
#include "ops/elementwise.h"
#include "passes/passes.h"

namespace nngen {
namespace {

// A tensor, less its mean along the axes if it is centred.
struct Rows {
  ValueId source = -1;
  bool centred = false;
  bool operator==(const Rows&) const = default;
};

// gains size^power, with the size of Normalize.
struct RowFactor {
  Rows rows;
  Normalize norm;
  double power = 0;
  FloatTensor gains;

  bool has_one_gain() const { return gains.data.size() == 1 && gains.data[0] > 0; }
};

class NormFinder {
 public:
  explicit NormFinder(Graph& graph)
      : graph_(graph),
        producers_(find_producers(graph)),
        factors_(graph.values.size()),
        nodes_(std::exchange(graph.nodes, {})) {}

  void run() {
    for (const Node& node : nodes_) {
      factors_[node.output] = factor_of(node);
      if (!replace_product(node) && !replace_sum(node)) graph_.nodes.push_back(node);
    }
  }

 private:
  static constexpr Binary::Kind add = Binary::Kind::add, subtract = Binary::Kind::subtract,
                                multiply = Binary::Kind::multiply, divide = Binary::Kind::divide;

  const Node* made_by(ValueId value, Binary::Kind kind) const {
    return producers_[value] && is_binary(producers_[value]->op, kind) ? producers_[value] : nullptr;
  }
  const Unary* unary_behind(ValueId value) const {
    return producers_[value] ? std::get_if<Unary>(&producers_[value]->op) : nullptr;
  }
  const FloatTensor* constant(ValueId value) const { return graph_.values[value].constant.get(); }

  ValueId squared(ValueId value) const {
    const Node* product = made_by(value, multiply);
    if (product && product->inputs[0] == product->inputs[1]) return product->inputs[0];
    const Unary* unary = unary_behind(value);
    return unary && unary->kind == Unary::Kind::power && unary->alpha == 2 ? producers_[value]->inputs[0]
                                                                           : -1;
  }
  ValueId without_abs(ValueId value) const {
    const Unary* unary = unary_behind(value);
    return unary && unary->kind == Unary::Kind::abs ? producers_[value]->inputs[0] : value;
  }
  ValueId averaged(ValueId value, const std::vector<int>& axes) const {
    const auto* mean =
        value >= 0 && producers_[value] ? std::get_if<Reduce>(&producers_[value]->op) : nullptr;
    return mean && mean->kind == Reduce::Kind::mean && mean->axes == axes ? producers_[value]->inputs[0] : -1;
  }
  Rows rows_of(ValueId value, const std::vector<int>& axes) const {
    const Node* difference = made_by(value, subtract);
    const bool centres = difference && averaged(difference->inputs[1], axes) == difference->inputs[0];
    return {centres ? difference->inputs[0] : value, centres};
  }

  std::optional<RowFactor> factor_of(const Node& node) const {
    if (is_reduction(node.op, Reduce::Kind::sum, Reduce::Kind::mean)) return factor_of_sum(node);
    const bool constant_first = constant(node.inputs[0]) != nullptr;
    std::optional<RowFactor> factor = factors_[constant_first ? node.inputs.back() : node.inputs[0]];
    if (!factor) return std::nullopt;
    if (std::holds_alternative<Reshape>(node.op)) return factor->has_one_gain() ? factor : std::nullopt;
    if (const auto* unary = std::get_if<Unary>(&node.op)) return through(*unary, *factor);
    const auto* binary = std::get_if<Binary>(&node.op);
    if (!binary) return std::nullopt;
    if (const FloatTensor* other = constant(node.inputs[constant_first ? 0 : 1]))
      return through(*binary, *factor, *other, constant_first, node);
    // The mean of the squares, less the square of the mean.
    const bool is_plain = factor->power == 2 && factor->norm.least == 0 && !factor->rows.centred &&
                          averaged(node.inputs[0], factor->norm.axes) >= 0;
    if (binary->kind != subtract || !is_plain ||
        averaged(squared(node.inputs[1]), factor->norm.axes) != factor->rows.source)
      return std::nullopt;
    factor->rows.centred = true;
    return factor;
  }

  std::optional<RowFactor> factor_of_sum(const Node& node) const {
    const auto& sum = std::get<Reduce>(node.op);
    const ValueId root = squared(node.inputs[0]), terms = without_abs(root < 0 ? node.inputs[0] : root);
    if (terms == node.inputs[0] || sum.axes.empty()) return std::nullopt;
    const int order = root < 0 ? 1 : 2;
    const int64_t count = element_count(graph_.shape(terms)) / element_count(graph_.shape(node.output));
    return RowFactor{rows_of(terms, sum.axes),
                     {sum.axes, order},
                     static_cast<double>(order),
                     {{}, {sum.kind == Reduce::Kind::sum ? static_cast<float>(count) : 1}}};
  }

  static std::optional<RowFactor> raised(RowFactor factor, float exponent) {
    if (!factor.has_one_gain()) return std::nullopt;
    factor.gains.data[0] = std::pow(factor.gains.data[0], exponent);
    factor.power *= exponent;
    return factor;
  }

  static std::optional<RowFactor> guarded(RowFactor factor, bool adds, float amount) {
    if (!factor.has_one_gain() || factor.power <= 0) return std::nullopt;
    if (adds ? amount == 0 : amount <= 0) return factor;
    if (amount < 0 || factor.norm.least != 0 || (adds && factor.power != 1 && factor.power != 2))
      return std::nullopt;
    using enum Normalize::Guard;
    factor.norm.guard = !adds ? floor : factor.power == 2 ? under_root : added;
    factor.norm.least = static_cast<float>(std::pow(double{amount} / factor.gains.data[0], 1 / factor.power));
    return factor;
  }

  static std::optional<RowFactor> through(const Unary& op, const RowFactor& factor) {
    if (op.kind == Unary::Kind::sqrt) return raised(factor, 0.5);
    if (op.kind == Unary::Kind::reciprocal) return raised(factor, -1);
    if (op.kind == Unary::Kind::power) return raised(factor, op.alpha);
    if (op.kind == Unary::Kind::clip && op.beta >= std::numeric_limits<float>::max())
      return guarded(factor, false, op.alpha);
    return std::nullopt;
  }

  std::optional<RowFactor> through(const Binary& op, const RowFactor& given, const FloatTensor& other,
                                   bool constant_first, const Node& node) const {
    const bool is_scalar = other.data.size() == 1;
    if (op.kind == add || op.kind == Binary::Kind::max)
      return is_scalar ? guarded(given, op.kind == add, other.data[0]) : std::nullopt;
    if (op.kind != multiply && op.kind != divide) return std::nullopt;
    if (!is_scalar && !lies_along_rows(node.inputs[constant_first ? 1 : 0], given)) return std::nullopt;
    const bool inverts = op.kind == divide && constant_first;
    std::optional<RowFactor> factor = inverts ? raised(given, -1) : given;
    if (factor) factor->gains = combined(inverts ? multiply : op.kind, factor->gains, other);
    return factor;
  }

  static FloatTensor combined(Binary::Kind kind, FloatTensor a, FloatTensor b) {
    if (a.data.size() == 1) a.shape.assign(b.shape.size(), 1);
    if (b.data.size() == 1) b.shape.assign(a.shape.size(), 1);
    return evaluate(Binary{kind}, a, b);
  }

  // Whether a factor's value broadcasts over the rows that it was taken from.
  bool lies_along_rows(ValueId value, const RowFactor& factor) const {
    Shape reduced = graph_.shape(factor.rows.source);
    for (const int axis : factor.norm.axes) reduced[axis] = 1;
    return factor.gains.data.size() > 1 || graph_.shape(value) == reduced;
  }

  // Goes up through products with constants, which join `gains`, until `found` holds.
  template <typename Predicate>
  bool is_multiple(ValueId value, FloatTensor& gains, Predicate found) const {
    constexpr int most_products = 4;
    for (int step = 0; step < most_products; ++step) {
      if (found(value)) return true;
      const Node* product = made_by(value, multiply);
      if (!product || !(constant(product->inputs[0]) || constant(product->inputs[1]))) break;
      const int side = constant(product->inputs[0]) ? 0 : 1;
      gains = combined(multiply, gains, *constant(product->inputs[side]));
      value = product->inputs[1 - side];
    }
    return false;
  }

  bool replace_product(const Node& node) {
    const bool divides = is_binary(node.op, divide);
    if (!divides && !is_binary(node.op, multiply)) return false;
    for (int side = divides ? 1 : 0; side < 2; ++side) {
      const std::optional<RowFactor>& factor = factors_[node.inputs[side]];
      if (!factor || factor->power != (divides ? 1 : -1) || !lies_along_rows(node.inputs[side], *factor))
        continue;
      FloatTensor gains = combined(divides ? divide : multiply, {{}, {1}}, factor->gains);
      const auto is_rows = [&](ValueId value) { return rows_of(value, factor->norm.axes) == factor->rows; };
      if (is_multiple(node.inputs[1 - side], gains, is_rows) && add_norm(node, *factor, gains)) {
        graph_.nodes.back().output = node.output;
        return true;
      }
    }
    return false;
  }

  // TensorFlow's form: x factor + (offset - mean factor).
  bool replace_sum(const Node& node) {
    if (!is_binary(node.op, add) && !is_binary(node.op, subtract)) return false;
    const Node* scaled = made_by(node.inputs[0], multiply);
    const Node* rest = made_by(node.inputs[1], subtract);
    const bool has_offset = rest && constant(rest->inputs[0]) && is_binary(node.op, add);
    const Node* shift = made_by(has_offset ? rest->inputs[1] : node.inputs[1], multiply);
    if (!scaled || !shift) return false;
    const int side = factors_[scaled->inputs[0]] ? 0 : 1;
    const ValueId common = scaled->inputs[side];
    const std::optional<RowFactor>& factor = factors_[common];
    if (!factor || factor->power != -1 || factor->rows != Rows{scaled->inputs[1 - side], true} ||
        !lies_along_rows(common, *factor) || std::ranges::count(shift->inputs, common) != 1)
      return false;
    FloatTensor sign{{}, {has_offset || is_binary(node.op, subtract) ? -1.0F : 1.0F}};
    const auto is_mean = [&](ValueId value) {
      return averaged(value, factor->norm.axes) == factor->rows.source;
    };
    if (!is_multiple(shift->inputs[shift->inputs[0] == common ? 1 : 0], sign, is_mean) ||
        sign.data != std::vector{-1.0F} || !add_norm(node, *factor, factor->gains))
      return false;
    if (has_offset) add_moved_node(graph_, Binary{}, {graph_.nodes.back().output, rest->inputs[0]}, node);
    graph_.nodes.back().output = node.output;
    return true;
  }

  bool add_norm(const Node& node, const RowFactor& factor, FloatTensor gains) {
    const Shape shape = graph_.shape(factor.rows.source);
    if (shape != graph_.shape(node.output) || constant(factor.rows.source) ||
        !std::ranges::all_of(gains.data, [](float gain) { return std::isfinite(gain); }))
      return false;
    if (gains.data.size() == 1) gains.shape.assign(shape.size(), 1);
    Normalize norm = factor.norm;
    norm.centres = factor.rows.centred;
    const ValueId held = graph_.add_constant(std::move(gains), graph_.values[node.output].name + ".gains");
    add_moved_node(graph_, norm, {factor.rows.source, held}, node);
    absorb_nodes_between(factor.rows.source, node);
    return true;
  }

  void absorb_nodes_between(ValueId source, const Node& last) {
    std::set<const Node*, std::greater<>> pending{&last};
    for (const Node* node : pending) {
      absorb_earlier(graph_.nodes.back(), *node);
      for (const ValueId input : node->inputs) {
        if (input != source && producers_[input]) pending.insert(producers_[input]);
      }
    }
  }

  Graph& graph_;
  std::vector<Node*> producers_;
  std::vector<std::optional<RowFactor>> factors_;
  std::vector<Node> nodes_;
};

}  // namespace

void find_norms(Graph& graph) { NormFinder(graph).run(); }

}  // namespace nngen
