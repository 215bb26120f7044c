#include "quantize/choices/widths.h"

#include <boost/range/adaptor/reversed.hpp>

#include "base/error.h"
#include "quantize/layers/value_classes.h"

namespace nngen {
namespace {

constexpr int64_t few_elements = 1024;  // Pooled features and gates: their second byte costs next to nothing.

// A class takes the strongest claim of its members.
enum class WidthClaim { prefers_16, prefers_8, asks_16, chosen_8, chosen_16, needs_8, needs_16 };

}  // namespace

std::vector<bool> values_before_array(const Plan& plan) {
  std::vector<bool> before(plan.values.size());
  for (const auto& layer : boost::adaptors::reverse(plan.layers)) {
    if (before[layer.output]) {
      for (const ValueId value : layer.reads()) before[value] = true;
    } else if (uses_array(layer.core) && !interpolates(layer.core)) {
      for (const ValueId value : layer.inputs) before[value] = true;
    }
  }
  return before;
}

WidthChoice widths_by_node(const Plan& plan, Precision precision, const NodePrecisions& nodes) {
  WidthChoice choice{precision};
  std::set<std::string> found;
  for (const FusedLayer& layer : plan.layers) {
    for (const std::string& source : layer.sources) {
      const auto node = nodes.find(source);
      if (node == nodes.end()) continue;
      found.insert(source);
      const auto at_least = [](int& bits, int wanted) { bits = std::max(bits, wanted); };
      at_least(choice.weights[first_repeat(plan.repeats, layer.core_result)], weight_bits(node->second));
      for (const ValueId value : layer.reads()) at_least(choice.values[value], activation_bits(node->second));
    }
  }
  for (const auto& node : nodes) {
    if (found.contains(node.first)) continue;
    refuse("no layer computes a node '{}'; take a name from the `nodes` of a layer in report.json",
           node.first);
  }
  return choice;
}

std::vector<int> choose_widths(const Plan& plan, const Hints& hints, const WidthChoice& choice) {
  ValueClasses classes = classes_of_codes(plan);
  std::vector<WidthClaim> claims(plan.values.size(), WidthClaim::prefers_16);
  const auto claim = [&](ValueId value, WidthClaim wish) {
    WidthClaim& strongest = claims[classes.leader(value)];
    strongest = std::max(strongest, wish);
  };
  const std::vector<bool> before_array = values_before_array(plan);
  const bool narrow = choice.precision == Precision::int8;
  for (const FusedLayer& layer : plan.layers) {
    for (const ValueId value : layer.reads()) {
      const bool is_large = element_count(plan.values[value].shape) > few_elements;
      const bool is_flag = plan.whole[value] && hints.ranges.contains(value);
      if (narrow && before_array[value] && (is_large || is_flag)) claim(value, WidthClaim::prefers_8);
    }
    if (narrow && uses_array(layer.core) && !interpolates(layer.core))
      claim(layer.inputs[0], WidthClaim::chosen_8);
    if (std::holds_alternative<MatMul>(layer.core)) claim(layer.inputs[1], WidthClaim::needs_8);
    if (layer.mixing && hints.factors.contains(layer.output))
      claim(layer.mixing->operand, WidthClaim::needs_8);
    if (gives_index(layer.core) || layer.to_whole) claim(layer.output, WidthClaim::needs_16);
    for (const ValueId value : layer.reads()) {
      const bool is_wide_constant = plan.values[value].constant && hints.wide.contains(plan.originals[value]);
      const bool counts_far = plan.whole[layer.output] && !keeps_codes(layer.core) &&
                              plan.whole[value].value_or(Range{}).with(0).width() > UINT8_MAX;
      const bool is_rounded = layer.to_whole && !uses_array(layer.core) && !plan.whole[value];
      if (is_wide_constant || counts_far || is_rounded) claim(value, WidthClaim::asks_16);
    }
  }
  for (const ValueId value : hints.wide) claim(value, WidthClaim::asks_16);
  for (const auto& [value, bits] : choice.values)
    claim(value, bits == 8 ? WidthClaim::chosen_8 : WidthClaim::chosen_16);

  for (const ValueId value : hints.unrounded) claim(value, WidthClaim::chosen_16);
  // A state carries its errors from step to step.
  for (const auto& repeat : hints.repeats) claim(repeat.first, WidthClaim::chosen_16);
  for (ValueId value = 0; value < std::ssize(plan.values); ++value) {
    if (const auto& grid = plan.grids[value])
      claim(value, grid->bits == 8 ? WidthClaim::needs_8 : WidthClaim::needs_16);
  }

  std::vector<int> widths;
  for (ValueId value = 0; value < std::ssize(plan.values); ++value) {
    const WidthClaim strongest = claims[classes.leader(value)];
    using enum WidthClaim;
    widths.push_back(strongest == prefers_8 || strongest == chosen_8 || strongest == needs_8 ? 8 : 16);
  }
  return widths;
}

}  // namespace nngen
