#include "quantize/layers/decompose.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.h"
#include "ops/whole_numbers.h"
#include "quantize/layers/node_writer.h"
#include "quantize/layers/plan.h"

namespace nngen {
namespace {

constexpr float no_limit = std::numeric_limits<float>::infinity();
constexpr Unary rescale{Unary::Kind::clip, -no_limit, no_limit};  // The identity, as a layer of its own.

class Decomposer : NodeWriter {
 public:
  explicit Decomposer(const Decomposition& spelt)
      : NodeWriter(spelt.graph, spelt.hints), grids_(find_grids(spelt.graph)), whole_(spelt.graph) {
    for (const Port& input : graph.inputs) from_input_.insert(input.value);
    for (const Node& node : spelt.graph.nodes) rewrite(node);
    give_outputs_their_own_values();
    hints.repeats = find_repeats(graph);
  }

  Decomposition take() { return {std::move(graph), std::move(hints)}; }

 private:
  void rewrite(const Node& node) {
    stand_for(node);
    const auto* binary = std::get_if<Binary>(&node.op);
    if (const auto* unary = std::get_if<Unary>(&node.op); unary && makes_whole(*unary)) {
      add_rounding(*unary, node.inputs[0], node.output);
    } else if (unary && unary->kind == Unary::Kind::abs && whole_.counts_far(node.inputs[0])) {
      finish(Binary{Binary::Kind::subtract},
             {add(Unary{Unary::Kind::clip, 0, no_limit}, node.inputs),
              add(Unary{Unary::Kind::clip, -no_limit, 0}, node.inputs)},
             node.output);
    } else if (binary && binary->kind == Binary::Kind::divide) {
      add_division(node.inputs[0], node.inputs[1], node.output);
    } else if (binary && (binary->kind == Binary::Kind::min || binary->kind == Binary::Kind::max)) {
      add_extremum(binary->kind == Binary::Kind::max, node.inputs[0], node.inputs[1], node.output);
    } else if (std::holds_alternative<MatMul>(node.op) &&
               (grids_[node.inputs[0]] || grids_[node.inputs[1]])) {
      add_quantized_product(node.inputs[0], node.inputs[1], node.output);
    } else {
      keep(node);
    }
  }

  // An index or a rounded number has a fixed scale, and the host may write -128 to an input, which the array
  // cannot take as b.
  void keep(Node node) {
    const bool is_matmul = std::holds_alternative<MatMul>(node.op);
    const bool sets_scale = uses_array(node.op) || std::holds_alternative<Concat>(node.op);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      ValueId& input = node.inputs[i];
      const bool leaves_grid =
          std::holds_alternative<Concat>(node.op) && grids_[input] && !grids_[node.output];
      if (leaves_grid || (sets_scale && indices_.contains(input)) ||
          (is_matmul && i == 1 && from_input_.contains(input))) {
        input = add(rescale, {input});
      }
      if (keeps_codes(node.op) && from_input_.contains(input)) from_input_.insert(node.output);
      if (keeps_codes(node.op) && indices_.contains(input)) indices_.insert(node.output);
    }
    if (gives_index(node.op)) indices_.insert(node.output);
    graph.nodes.push_back(std::move(node));
  }

  // The array takes no zero points here, and b only in -127..127. So a gets 16 bits, and b is cut into pieces
  // that add up to it, which lie side by side along the reduction.
  void add_quantized_product(ValueId a, ValueId b, ValueId output) {
    if (const std::optional<Grid> grid = grids_[a]; grid && grid->zero_point != 0)
      a = grid->bits == 8 ? add(Grid{grid->scale, 0, 16}.rounding(), {a}) : add_wide(rescale, {a});
    const std::optional<Grid> grid = grids_[b];
    if (!grid || grid->bits == 16) {
      finish(MatMul{}, {a, add(rescale, {b})}, output);
      return;
    }
    const auto within = [&](int steps) {
      const float limit = grid->scale * static_cast<float>(steps);
      return add(Unary{Unary::Kind::clip, -limit, limit}, {b});
    };
    std::vector<ValueId> pieces;
    for (int done = 0; done < std::max(128 + grid->zero_point, INT8_MAX - grid->zero_point);
         done += INT8_MAX) {
      ValueId piece = within(done + INT8_MAX);
      if (done > 0) piece = add(Binary{Binary::Kind::subtract}, {piece, within(done)});
      pieces.push_back(add(Grid{grid->scale}.rounding(), {piece}));
    }
    finish(MatMul{1.0 / static_cast<double>(pieces.size())},
           {add(Concat{2}, std::vector(pieces.size(), a)), add(Concat{1}, pieces)}, output);
  }

  // A fraction may lie exactly on a whole number, where the least error counts. So it is divided as integers.
  void add_rounding(const Unary& op, ValueId x, ValueId output) {
    indices_.insert(output);
    const int64_t denominator = whole_.denominator(x);
    const double largest_numerator = whole_.bounds(x).magnitude() * static_cast<double>(denominator);
    const bool may_tie = op.kind != Unary::Kind::round || denominator % 2 == 0;
    if (denominator < 2 || !may_tie || (std::isfinite(largest_numerator) && largest_numerator > INT16_MAX)) {
      finish(op, {x}, output);
      return;
    }
    const auto size = static_cast<double>(denominator);
    const ValueId numerator = add_nearest(x, size, 0);
    ValueId result = -1;
    if (op.kind == Unary::Kind::round) {
      // The nearest even number on a tie is floor(x / 2 + 1 / 4) + ceil(x / 2 - 1 / 4).
      result = add(Binary{Binary::Kind::add}, {add_quotient(numerator, size / 2, 2 * denominator),
                                               add_quotient(numerator, 1.5 * size - 1, 2 * denominator)});
    } else {
      result = add_quotient(numerator, op.kind == Unary::Kind::ceil ? size - 1 : 0, denominator);
    }
    finish(Reshape{graph.shape(result)}, {result}, output);
  }

  // floor((whole + offset) / divisor). A power of two is an exact multiplier, and an odd divisor gives no
  // tie.
  ValueId add_quotient(ValueId whole, double offset, int64_t divisor) {
    const int64_t power_of_two = divisor & -divisor;
    for (const int64_t factor : {power_of_two, divisor / power_of_two}) {
      if (factor == 1) continue;
      const auto size = static_cast<double>(factor);
      whole = add_nearest(whole, 1 / size, (std::exchange(offset, 0) + 0.25) / size - 0.5);
    }
    return whole;
  }

  ValueId add_nearest(ValueId x, double gain, double offset) {
    return add(Unary{Unary::Kind::round}, {plus(times(x, gain), offset)});
  }

  void add_division(ValueId dividend, ValueId divisor, ValueId output) {
    ValueId inverse = 0;
    if (const Value value = graph.values[divisor]; value.constant) {
      FloatTensor tensor = *value.constant;
      for (float& element : tensor.data) element = 1 / element;
      inverse = graph.add_constant(std::move(tensor), "1 / " + value.name);
    } else {
      hints.wide.insert(divisor);
      inverse = add_wide(Unary{Unary::Kind::reciprocal}, {divisor});
    }
    finish(Binary{Binary::Kind::multiply}, {dividend, inverse}, output);
  }

  // max(a, b) = b + relu(a - b), and min(a, b) = b + min(a - b, 0).
  void add_extremum(bool is_max, ValueId a, ValueId b, ValueId output) {
    const auto limit_at = [&](float limit) {
      return is_max ? Unary{Unary::Kind::clip, limit, no_limit} : Unary{Unary::Kind::clip, -no_limit, limit};
    };
    if (is_scalar_constant(graph.values[a])) std::swap(a, b);
    if (is_scalar_constant(graph.values[b])) {
      finish(limit_at(graph.values[b].constant->data[0]), {a}, output);
      return;
    }
    const ValueId excess = add_wide(limit_at(0), {add(Binary{Binary::Kind::subtract}, {a, b})});
    finish(Binary{Binary::Kind::add}, {excess, b}, output);
  }

  // Each port has a region of its own in memory, so some layer must write it.
  void give_outputs_their_own_values() {
    std::set<ValueId> taken;
    for (const Port& input : graph.inputs) taken.insert(input.value);
    for (Port& output : graph.outputs) {
      if (!graph.values[output.value].constant && taken.insert(output.value).second) continue;
      stand_for({output.name}, output.name);
      output.value = add(Reshape{graph.shape(output.value)}, {output.value});
    }
  }

  Grids grids_;
  WholeNumbers whole_;
  std::set<ValueId> indices_, from_input_;
};

}  // namespace

Decomposition decompose(const Decomposition& spelt) { return Decomposer(spelt).take(); }

}  // namespace nngen
