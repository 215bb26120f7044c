// exp(score - row maximum) is one pass. Attention multiplies those powers, whose largest is 1 in every row,
// by the values, and divides afterwards. It takes the maximum from the transposed product, where a row runs
// along the pixels, so no score is ever stored.
#include "quantize/rows/softmax.h"

#include <span>

#include "graph/operator_kinds.h"
#include "ops/evaluate.h"
#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr float lowest_exponent = -16;  // Its exponential is zero in 16 bits.
// Reaching further would leave a sum of 1, which a confident softmax gives, under 5 bits.
constexpr double sum_reach = 1024;
constexpr int64_t deepest_repeated_product = 128;  // A deeper one takes longer than reading its result.
constexpr int64_t most_weighed_bins = 32;          // The range of an undivided sum grows with them.
constexpr size_t longest_chain = 8;

}  // namespace

SoftmaxWriter::SoftmaxWriter(NodeWriter& writer, const Graph& graph, std::map<ValueId, MaskFacts> facts,
                             bool narrow)
    : writer_(writer),
      graph_(graph),
      facts_(std::move(facts)),
      narrow_(narrow),
      grids_(find_grids(graph)),
      whole_(graph),
      uses_(count_uses(graph)),
      producers_(graph.values.size()),
      readers_(graph.values.size()),
      masks_(writer, producers_, whole_) {
  for (const Node& node : graph.nodes) {
    producers_[node.output] = &node;
    for (const ValueId input : node.inputs) readers_[input] = &node;
  }
}

// Empty unless one layer can do it all, a mask included.
SoftmaxWriter::Chain SoftmaxWriter::chain_to(ValueId scores, bool has_mask) const {
  Chain chain;
  bool has_operand = has_mask;
  for (ValueId value = scores; producers_[value] && !grids_[value] && chain.size() < longest_chain;) {
    const Node& node = **chain.insert(chain.begin(), producers_[value]);
    if (std::holds_alternative<MatMul>(node.op)) {
      if (undivided_.contains(node.inputs[0])) return {};  // Those shares are never made.
      const bool is_float = !grids_[node.inputs[0]] && !grids_[node.inputs[1]];
      return is_float && graph_.shape(node.inputs[0])[2] <= deepest_repeated_product ? chain : Chain{};
    }
    const auto lead = std::ranges::find_if(node.inputs, [&](ValueId input) {
      return !graph_.values[input].constant && graph_.shape(input) == graph_.shape(scores);
    });
    if (!is_element_wise(node.op) || lead == node.inputs.end()) break;
    for (const ValueId input : node.inputs) {
      if (input != *lead && !is_scalar_constant(graph_.values[input]) && std::exchange(has_operand, true))
        return {};
    }
    value = *lead;
  }
  return {};
}

ValueId SoftmaxWriter::turned(ValueId matrices) {
  const auto [entry, is_new] = turned_.try_emplace(matrices);
  if (!is_new) return entry->second;
  const Value value = writer_.graph.values[matrices];
  entry->second = value.constant
                      ? writer_.graph.add_constant(move_data(swap_matrix_axes, *value.constant), value.name)
                      : writer_.add(swap_matrix_axes, {matrices});
  if (writer_.hints.wide.contains(matrices)) writer_.hints.wide.insert(entry->second);
  if (const auto range = writer_.hints.ranges.find(matrices); range != writer_.hints.ranges.end())
    writer_.hints.ranges[entry->second] = range->second;
  return entry->second;
}

// The chain's result again, for these queries.
ValueId SoftmaxWriter::repeat(const Chain& chain, ValueId queries, bool turns) {
  const ValueId keys = chain[0]->inputs[1];
  ValueId value = turns ? writer_.add(MatMul{0}, {turned(keys), turned(queries)})
                        : writer_.add(chain[0]->op, {queries, keys});
  for (size_t link = 1; link < chain.size(); ++link) {
    std::vector<ValueId> operands = chain[link]->inputs;
    for (ValueId& operand : operands)
      operand = operand == chain[link - 1]->output ? value : turns ? turned(operand) : operand;
    value = writer_.add(chain[link]->op, operands);
  }
  return value;
}

// A mask can make a quantized input's step huge. Beyond this size, a step gives the same shares.
ValueId SoftmaxWriter::with_plain_steps(ValueId scores, const Softmax& op) {
  const std::optional<Grid> grid = grids_[scores];
  if (!grid || grid->scale <= -lowest_exponent || op.logarithm) return scores;
  return writer_.add(Grid{-lowest_exponent, grid->zero_point, grid->bits}.rounding(),
                     {writer_.times(scores, -lowest_exponent / grid->scale)});
}

ValueId SoftmaxWriter::below_maximum(const Node& softmax, const CodedMask& mask, const Chain& chain) {
  const auto& op = std::get<Softmax>(softmax.op);
  const auto with_term = [&](ValueId scores, ValueId term) {
    return writer_.add_wide(Binary{}, {scores, term});
  };
  ValueId scores = with_plain_steps(softmax.inputs[0], op), largest = -1;
  const bool zeroes_queries =
      mask.alive >= 0 && !chain.empty() && std::ranges::all_of(chain, [](const Node* node) {
        return std::holds_alternative<MatMul>(node->op) || is_binary(node->op, Binary::Kind::multiply) ||
               is_binary(node->op, Binary::Kind::divide);
      });
  const bool repeats = !chain.empty() && (mask.alive < 0 || zeroes_queries);
  if (repeats) {
    ValueId queries = chain[0]->inputs[0];
    if (zeroes_queries)
      scores = repeat(chain, queries = writer_.add(multiplication, {queries, mask.alive}), false);
    const ValueId columns = repeat(chain, queries, true);
    largest = writer_.add_wide(Reduce{Reduce::Kind::max, {1}},
                               {mask.term < 0 ? columns : with_term(columns, turned(mask.term))});
    largest = writer_.add(swap_matrix_axes, {largest});
  } else if (mask.alive >= 0) {
    scores = writer_.add(multiplication, {scores, mask.alive});
  }
  if (!grids_[softmax.inputs[0]]) writer_.hints.wide.insert(scores);
  const ValueId unmasked = scores;
  if (mask.term >= 0 && mask.shown < 0) {
    scores = with_term(scores, mask.term);
    writer_.hints.follows[scores] = mask.term;
  }
  if (!repeats)
    largest = writer_.add(Reduce{Reduce::Kind::max, {op.axis}},
                          {mask.shown < 0 ? scores : with_term(scores, mask.term)});
  writer_.hints.follows[largest] = mask.shown < 0 ? scores : unmasked;
  return writer_.add_wide(Binary{Binary::Kind::subtract}, {scores, largest});
}

void SoftmaxWriter::write_logarithms(const Node& softmax, ValueId below) {
  const int axis = std::get<Softmax>(softmax.op).axis;
  const auto count = static_cast<double>(graph_.shape(softmax.output)[axis]);
  const ValueId powers = writer_.add_wide(Unary{Unary::Kind::exp}, {below});
  const ValueId sum = writer_.add_wide(Reduce{Reduce::Kind::sum, {axis}}, {powers});
  const ValueId logarithm = writer_.add_wide(Unary{Unary::Kind::log}, {sum});
  writer_.hints.reach[powers] = {1, 1};
  writer_.hints.reach[sum] = {std::min(count, sum_reach), count};
  writer_.hints.reach[logarithm] = {std::log(count), Range::infinity};
  writer_.finish(Binary{Binary::Kind::subtract}, {below, logarithm}, softmax.output);
}

void SoftmaxWriter::write(const Node& softmax) {
  const auto& op = std::get<Softmax>(softmax.op);
  const ValueId output = softmax.output;
  const bool has_mask = softmax.inputs.size() == 2,
             takes_rows = op.axis == 2 && graph_.shape(output).size() == 3 && !op.logarithm;
  const Chain chain = takes_rows && narrow_ ? chain_to(softmax.inputs[0], has_mask) : Chain{};
  const CodedMask mask =
      has_mask ? masks_.rewrite(softmax.inputs[1], op.axis, facts_.at(output), !chain.empty()) : CodedMask{};
  if (takes_rows && has_mask && !graph_.values[softmax.inputs[1]].constant && !writer_.hints.key_mask &&
      graph_.shape(output)[1] == writer_.graph.shape(mask.term)[2])
    writer_.hints.key_mask = {mask.term, static_cast<float>(-0.9 * facts_.at(output).depth)};
  const Node* reader = uses_[output] == 1 ? readers_[output] : nullptr;
  const bool weighs_values = takes_rows && reader && std::holds_alternative<MatMul>(reader->op) &&
                             reader->inputs[0] == output && !grids_[reader->inputs[1]];
  // One mask for all queries can go on the values and into the sum, and saves a pass over the powers.
  const bool hides_keys = weighs_values && mask.shown >= 0 && writer_.graph.shape(mask.shown)[1] == 1 &&
                          writer_.graph.shape(mask.shown)[2] > 1 &&
                          !writer_.graph.values[mask.shown].constant && narrow_;
  const ValueId shown_keys = hides_keys ? turned(mask.shown) : -1;
  const ValueId values = hides_keys ? without_hidden_rows(reader->inputs[1], shown_keys, softmax) : -1;

  const ValueId below = below_maximum(softmax, mask, chain);
  if (op.logarithm) return write_logarithms(softmax, below);

  Hints& hints = writer_.hints;
  hints.before_table.insert(below);
  hints.ranges[below] = {lowest_exponent, 0};
  ValueId powers = writer_.add(Unary{Unary::Kind::exp}, {writer_.clipped(below, lowest_exponent, 0)});
  if (!weighs_values) hints.wide.insert(powers);
  if (mask.shown >= 0 && !hides_keys) {
    // The array takes 127 levels, and the same ones here save a second rounding.
    hints.ranges[powers] = {weighs_values ? -128.0 / INT8_MAX : 0, 1};
    powers = writer_.add(multiplication, {powers, mask.shown});
    if (!weighs_values) hints.wide.insert(powers);
  }
  hints.ranges[powers] = {0, 1};
  if (weighs_values) hints.powers.insert(powers);
  const Shape& shape = graph_.shape(output);
  const auto count = static_cast<double>(shape[op.axis]);
  const ValueId sum = hides_keys ? sum_of_shown(powers, shown_keys)
                                 : writer_.add_wide(Reduce{Reduce::Kind::sum, {op.axis}}, {powers});
  hints.reach[sum] = {std::min(count, sum_reach), count};
  ValueId inverse =
      writer_.add_wide(Unary{Unary::Kind::reciprocal}, {mask.shown < 0 ? sum : writer_.clipped(sum, 0.5)});
  // On a long axis all shares may be tiny, and only calibration can tell.
  // Two products round apart, so their largest power may fall short of 1.
  const Range share_reach{std::min(1.0, sum_reach / count), chain.empty() ? 1 : 1.1};
  hints.reach[inverse] = share_reach;
  if (hides_keys)
    hints.reach[inverse = writer_.add(Reshape{{shape[0], shape[1], 1}}, {inverse})] = share_reach;
  if (mask.kept >= 0)
    hints.reach[inverse = writer_.add_wide(multiplication, {inverse, mask.kept})] = share_reach;
  if (weighs_values) {
    undivided_[output] = {powers, inverse, shown_keys, values};
  } else if (!has_mask && is_only_weighed(output, op.axis)) {
    undivided_[output] = {powers, inverse};
  } else {
    hints.reach[output] = share_reach;
    writer_.finish(multiplication, {powers, inverse}, output);
  }
}

// An expected value, as of the bins of a box's side: a few weighted sums along the axis, which can be divided
// afterwards.
bool SoftmaxWriter::is_only_weighed(ValueId shares, int axis) const {
  const Node* reader = uses_[shares] == 1 ? readers_[shares] : nullptr;
  if (reader == nullptr) return false;
  if (const auto* turn = std::get_if<Transpose>(&reader->op))
    return turn->permutation.size() > 1 && turn->permutation[1] == axis && is_only_weighed(reader->output, 1);
  const auto* conv = std::get_if<Conv>(&reader->op);
  return conv && axis == 1 && conv->window == Window{} && conv->groups == 1 &&
         graph_.shape(shares)[1] <= most_weighed_bins &&
         2 * graph_.shape(reader->output)[1] <= graph_.shape(shares)[1] &&
         std::ranges::all_of(graph_.values[reader->inputs[2]].constant->data,
                             [](float bias) { return bias == 0; });
}

// All matrices that share a mask are one.
ValueId SoftmaxWriter::sum_of_shown(ValueId powers, ValueId shown) {
  const Shape shape = writer_.graph.shape(powers);
  const int64_t masks = writer_.graph.shape(shown)[0];
  const ValueId rows = writer_.add(Reshape{{masks, shape[0] / masks * shape[1], shape[2]}}, {powers});
  writer_.hints.ranges[rows] = writer_.hints.ranges.at(powers);
  return writer_.add_wide(MatMul{0}, {rows, shown});
}

// Where the values are the pixels of an earlier Conv, its epilogue can do it. Otherwise this gives -1.
ValueId SoftmaxWriter::without_hidden_rows(ValueId values, ValueId shown, const Node& softmax) {
  Chain views;
  ValueId source = values;
  while (producers_[source] && uses_[source] == 1 && views.size() < longest_chain &&
         (std::holds_alternative<Reshape>(producers_[source]->op) ||
          std::holds_alternative<Transpose>(producers_[source]->op))) {
    views.insert(views.begin(), producers_[source]);
    source = producers_[source]->inputs[0];
  }
  const Shape &whole = graph_.shape(source), &shape = graph_.shape(values);
  const Shape column{1, 1, shape[1], 1};
  if (uses_[source] != 1 || producers_[source] > &softmax || whole.size() != 4 || whole[2] != shape[1] ||
      writer_.graph.shape(shown)[0] != 1)
    return -1;
  auto keys = filled_tensor<float>(column);
  std::iota(keys.data.begin(), keys.data.end(), 0);
  FloatTensor moved = move_data(Expand{whole}, keys);
  for (const Node* view : views) moved = evaluate_operator(view->op, {&moved});
  keys.shape = {1, shape[1], 1};
  if (moved != move_data(Expand{shape}, keys)) return -1;
  ValueId value = writer_.add(multiplication, {source, writer_.add(Reshape{column}, {shown})});
  for (const Node* view : views) value = writer_.add(view->op, {value});
  return value;
}

bool SoftmaxWriter::write_reader(const Node& reader) {
  const auto shares = undivided_.find(reader.inputs[0]);
  if (shares == undivided_.end()) return false;
  auto [powers, inverse, shown_keys, values] = shares->second;
  if (std::holds_alternative<Transpose>(reader.op)) {
    undivided_[reader.output] = {writer_.add_wide(reader.op, {powers}),
                                 writer_.add_wide(reader.op, {inverse})};
  } else if (std::holds_alternative<Conv>(reader.op)) {
    const ValueId sums = writer_.add_wide(reader.op, {powers, reader.inputs[1], reader.inputs[2]});
    // Even shares give far larger sums than the peaked ones that calibration may have seen alone.
    const std::vector<float>& weights = graph_.values[reader.inputs[1]].constant->data;
    const int64_t count = graph_.shape(reader.inputs[0])[1];
    Range& range = writer_.hints.ranges[sums] = {0, 0};
    for (size_t first = 0; first < weights.size(); first += count) {
      std::array<double, 2> totals{};
      for (const float weight : std::span(weights).subspan(first, count)) totals[weight > 0] += weight;
      range = range.with(totals[0]).with(totals[1]);
    }
    writer_.finish(multiplication, {sums, inverse}, reader.output);
  } else {
    if (values < 0)
      values =
          shown_keys < 0 ? reader.inputs[1] : writer_.add(multiplication, {reader.inputs[1], shown_keys});
    writer_.finish(multiplication, {writer_.add(reader.op, {powers, values}), inverse}, reader.output);
  }
  return true;
}

}  // namespace nngen
