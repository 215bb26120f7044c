#include "quantize/rows/masks.h"

#include "graph/operator_kinds.h"
#include "ops/elementwise.h"
#include "passes/mask_terms.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr double steepest_gain = 1e30;

EmptyRows empty_rows_at(double level) {
  if (std::isinf(level)) return EmptyRows::turn_zero;
  return level <= swamping_mask ? EmptyRows::turn_uniform : EmptyRows::keep_their_shares;
}

}  // namespace

// The operands of the view, the scalar arithmetic or the sum that makes a term. None if it is a leaf.
std::vector<MaskWriter::Term> MaskWriter::parts_of(const Term& term) const {
  const Node* node = producers_[term.value];
  if (!node) return {};
  if (const auto step = as_scalar_step(writer_.graph, *node);
      step && step->gain != 0 && std::isfinite(step->offset))
    return {{step->input, term.gain * step->gain, (term.shift + step->offset) / step->gain}};
  std::vector<Term> parts;
  const bool is_flat = std::abs(term.gain) < least_hiding_depth;
  const auto* unary = std::get_if<Unary>(&node->op);
  const bool only_floors = unary && unary->kind == Unary::Kind::clip && unary->alpha <= -least_hiding_depth &&
                           std::isinf(unary->beta);
  if (is_movement(node->op) || (is_flat && only_floors)) {
    for (const ValueId input : node->inputs) parts.push_back({input, term.gain, term.shift});
  } else if (is_flat &&
             (is_binary(node->op, Binary::Kind::add) || is_binary(node->op, Binary::Kind::subtract))) {
    parts = {{node->inputs[0], term.gain, term.shift},
             {node->inputs[1], is_binary(node->op, Binary::Kind::add) ? term.gain : -term.gain}};
  }
  return parts;
}

FloatTensor MaskWriter::constant_of(const Term& term) const {
  FloatTensor tensor = *writer_.graph.values[term.value].constant;
  for (float& element : tensor.data) element = static_cast<float>(term.gain * (element + term.shift));
  return tensor;
}

// The mask's own views and sums over new leaves.
ValueId MaskWriter::rebuilt(const Term& term, Binary::Kind join, const Leaf& leaf) {
  std::vector<ValueId> operands;
  for (const Term& part : parts_of(term)) operands.push_back(rebuilt(part, join, leaf));
  if (operands.empty()) return leaf(term);
  const Operator& op = producers_[term.value]->op;
  if (is_movement(op)) return writer_.add(op, operands);
  return operands.size() == 1 ? operands[0] : writer_.add(Binary{join}, operands);
}

// The level of what is hidden, if each element is either that low or 0.
std::optional<double> MaskWriter::hiding_depth(const Term& term, bool seen_to_hide) const {
  if (writer_.graph.values[term.value].constant) {
    const FloatTensor levels = constant_of(term);
    const auto hides_or_not = [](float x) { return x == 0 || x <= -least_hiding_depth; };
    return std::ranges::all_of(levels.data, hides_or_not)
               ? std::optional<double>(std::ranges::min(levels.data))
               : std::nullopt;
  }
  const std::vector<Term> parts = parts_of(term);
  if (parts.empty()) {
    const bool is_whole = whole_.denominator(term.value) == 1 && term.shift == std::round(term.shift);
    if (std::abs(term.gain) < least_hiding_depth || !(is_whole || seen_to_hide)) return std::nullopt;
    return -std::abs(term.gain);
  }
  double deepest = 0;
  for (const Term& part : parts) {
    const std::optional<double> depth = hiding_depth(part, seen_to_hide);
    if (!depth) return std::nullopt;
    deepest = std::min(deepest, *depth);
  }
  return deepest;
}

// Under a maximum that is itself hidden, every power is 1. So a row turns uniform if only the factor is
// lifted.
CodedMask MaskWriter::as_factor(ValueId mask, int axis, double depth, EmptyRows empty_rows) {
  const auto is_above = [](double level) { return Unary{Unary::Kind::step, static_cast<float>(level), 0}; };
  if (writer_.graph.values[mask].constant) {
    const Value given = writer_.graph.values[mask];
    const Unary limit{Unary::Kind::clip, static_cast<float>(-depth), 0};
    return {writer_.graph.add_constant(evaluate(limit, *given.constant), given.name),
            writer_.graph.add_constant(evaluate(is_above(-1), *given.constant), given.name + ".shown")};
  }
  const ValueId shown = rebuilt({mask}, Binary::Kind::multiply, [&](const Term& leaf) {
    if (writer_.graph.values[leaf.value].constant)
      return writer_.graph.add_constant(evaluate(is_above(-1), constant_of(leaf)));
    if (leaf.gain > 0) return writer_.add(is_above(-0.5 - leaf.shift), {leaf.value});
    return writer_.plus(writer_.times(writer_.add(is_above(0.5 - leaf.shift), {leaf.value}), -1), 1);
  });
  ValueId lifted = shown;
  if (empty_rows != EmptyRows::turn_zero) {
    const ValueId any = writer_.add(Reduce{Reduce::Kind::max, {axis}}, {shown});
    lifted = writer_.add(Binary{}, {shown, writer_.plus(writer_.times(any, -1), 1)});
  }
  const ValueId term =
      writer_.times(writer_.plus(empty_rows == EmptyRows::turn_uniform ? shown : lifted, -1), depth);
  writer_.hints.ranges[term] = {-depth, 0};
  writer_.hints.ranges[shown] = writer_.hints.ranges[lifted] = {0, 1};
  return {term, lifted};
}

CodedMask MaskWriter::as_term(ValueId mask, int axis, const MaskFacts& facts) {
  const auto floor = static_cast<float>(-facts.depth);
  const ValueId term = rebuilt({mask}, Binary::Kind::add, [&](const Term& leaf) {
    ValueId value = leaf.value;
    if (writer_.graph.values[value].constant) {
      value =
          writer_.graph.add_constant(evaluate(Unary{Unary::Kind::clip, floor, INFINITY}, constant_of(leaf)),
                                     std::string(writer_.graph.values[value].name));
    } else {
      const auto input = std::ranges::find(writer_.graph.inputs, value, &Port::value);
      if (input != writer_.graph.inputs.end() && input->is_mask && leaf.gain > 0) {
        writer_.hints.floors[value] = static_cast<float>(floor / leaf.gain - leaf.shift);
        writer_.hints.reach[value] = {std::abs(writer_.hints.floors[value]), Range::infinity};
        writer_.hints.wide.insert(value);
      }
      if (leaf.shift != 0) value = writer_.plus(value, leaf.shift);
      if (leaf.gain != 1) value = writer_.times(value, std::clamp(leaf.gain, -steepest_gain, steepest_gain));
      value = writer_.clipped(value, floor);
      writer_.hints.reach[value] = {facts.depth, Range::infinity};
    }
    return *writer_.hints.wide.insert(value).first;
  });
  writer_.hints.wide.insert(term);
  if (writer_.graph.values[mask].constant) return {term};
  writer_.hints.reach[term] = {facts.depth, Range::infinity};
  const EmptyRows empty_rows = empty_rows_at(facts.lowest);
  if (empty_rows == EmptyRows::keep_their_shares) return {term};
  const ValueId highest = writer_.add(Reduce{Reduce::Kind::max, {axis}}, {term});
  writer_.hints.ranges[highest] = {-facts.depth, facts.depth};
  const ValueId any = writer_.add(Unary{Unary::Kind::step, 0.9F * floor, 0}, {highest});
  writer_.hints.ranges[any] = {0, 1};
  return empty_rows == EmptyRows::turn_zero ? CodedMask{.term = term, .kept = any}
                                            : CodedMask{.term = term, .alive = any};
}

CodedMask MaskWriter::rewrite(ValueId mask, int axis, const MaskFacts& facts, bool prefers_factor) {
  const bool is_constant = writer_.graph.values[mask].constant != nullptr;
  const auto [entry, is_new] =
      rewritten_.try_emplace({mask, axis, facts.depth, prefers_factor && is_constant});
  if (!is_new) return entry->second;
  const std::optional<double> level = hiding_depth({mask}, facts.only_hides);
  return entry->second = level && (prefers_factor || !is_constant)
                             ? as_factor(mask, axis, facts.depth, empty_rows_at(*level))
                             : as_term(mask, axis, facts);
}

}  // namespace nngen
