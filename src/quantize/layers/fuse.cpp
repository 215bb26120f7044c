#include "quantize/layers/fuse.h"

#include <set>
#include <utility>

#include "ops/whole_numbers.h"
#include "quantize/layers/collapse.h"

namespace nngen {
namespace {

void apply_ramp(FusedLayer& layer, const Ramp& ramp) {
  for (auto& term : layer.channels.terms)
    term = {term.gain * ramp.gain, term.offset * ramp.gain + ramp.offset};
  layer.clamp = ramp.clamp;
}

bool absorb_function(FusedLayer& layer, const ScalarFunction& function) {
  const std::optional<Ramp> ramp = function.without_last_rounding().as_ramp();
  if (layer.clamp != Range::everything() || layer.to_whole || layer.last_function) return false;
  if (layer.mixing) {
    if (!ramp || ramp->offset != 0 || ramp->gain == 0) return false;
    layer.mixing->own_gain *= ramp->gain;
    layer.mixing->operand_gain *= ramp->gain;
    layer.clamp = ramp->clamp;
    if (const std::optional<Grid> grid = grid_of(function.instructions.back().op))
      layer.clamp = {ramp->clamp.clamp(grid->low()), ramp->clamp.clamp(grid->high())};
    return true;
  }
  if (layer.activation) return false;
  const auto* last = std::get_if<Unary>(&function.instructions.back().op);
  if (last && makes_whole(*last)) {
    layer.to_whole = last->kind;
  } else if (ramp && !ramp->clamps() && !function.rounds()) {
    apply_ramp(layer, *ramp);
  } else {
    layer.activation = {function, layer.output};
  }
  return true;
}

// Only now is it known that no mix follows, before which a clamp has to be a table.
void turn_ramp_into_clamp(FusedLayer& layer) {
  if (!layer.activation || layer.mixing) return;
  const ScalarFunction unrounded = layer.activation->function.without_last_rounding();
  // A table with a segment for each code can round as the model does. Half the codes tie if the scale
  // doubles.
  if (unrounded.first_rounding()) return;
  layer.activation->function = unrounded;
  if (const std::optional<Ramp> ramp = layer.activation->function.as_ramp()) {
    apply_ramp(layer, *ramp);
    layer.activation.reset();
  }
}

bool absorb_channel_constant(FusedLayer& layer, Binary::Kind kind, const Value& operand, bool own_is_left) {
  if (!operand.constant || layer.activation || layer.mixing || layer.to_whole) return false;
  const auto found = std::ranges::find(operand.shape, element_count(operand.shape));
  if (found == operand.shape.end() || std::holds_alternative<MatMul>(layer.core)) return false;
  const auto axis = static_cast<int>(found - operand.shape.begin());
  ChannelAffine& channels = layer.channels;
  const bool axis_is_taken = channels.terms.size() > 1 || std::holds_alternative<Conv>(layer.core);
  if (axis_is_taken && axis != channels.axis) return false;
  channels.axis = axis;
  channels.terms.resize(*found, ChannelAffine::Term(channels.terms[0]));
  for (size_t channel = 0; channel < channels.terms.size(); ++channel) {
    const double constant = operand.constant->data[channel];
    auto& term = channels.terms[channel];
    if (kind == Binary::Kind::multiply) {
      term = {term.gain * constant, term.offset * constant};
    } else if (kind == Binary::Kind::subtract && !own_is_left) {
      term = {-term.gain, constant - term.offset};
    } else {
      term.offset += kind == Binary::Kind::add ? constant : -constant;
    }
  }
  return true;
}

// Between a table and the mix, nothing rounds.
bool can_mix(const FusedLayer& layer) {
  if (layer.mixing || layer.to_whole) return false;
  return !layer.activation || !layer.activation->function.rounds() ||
         layer.activation->function.first_rounding();
}

void drop_repeats(std::vector<std::string>& names) {
  std::set<std::string> seen;
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
}

// A layer stands in the slot of its last node, so all that it reads comes before it.
class Fuser {
 public:
  Fuser(const Graph& graph, const std::set<ValueId>& before_table)
      : graph_(graph), before_table_(before_table), whole_(graph), slot_of_(graph.values.size(), -1) {
    const std::vector<CollapsedNode> nodes = collapse_functions(graph);
    uses_ = count_uses({graph.values, {nodes.begin(), nodes.end()}, graph.inputs, graph.outputs});
    for (const CollapsedNode& node : nodes) {
      FusedLayer layer = node.function ? function_layer(node.inputs[0], *node.function)
                         : std::holds_alternative<Binary>(node.op) ? binary_layer(node)
                                                                   : core_layer(node);
      layer.output = node.output;
      layer.sources.insert(layer.sources.end(), node.sources.begin(), node.sources.end());
      slot_of_[node.output] = static_cast<int>(slots_.size());
      slots_.push_back(std::move(layer));
    }
  }

  Plan take() {
    Plan plan{graph_.values, {}, graph_.inputs, graph_.outputs, find_grids(graph_)};
    for (ValueId value = 0; value < std::ssize(plan.values); ++value) {
      plan.whole.push_back(whole_.whole_bounds(value));
      plan.originals.push_back(value);
    }
    const auto unshare = [&](ValueId& value) {
      if (plan.values[value].constant) value = plan.duplicate(value);
    };
    for (FusedLayer& layer : slots_) {
      if (layer.output < 0) continue;
      turn_ramp_into_clamp(layer);
      drop_repeats(layer.sources);
      std::ranges::for_each(layer.inputs, unshare);
      if (layer.mixing) unshare(layer.mixing->operand);
      plan.layers.push_back(std::move(layer));
    }
    return plan;
  }

 private:
  // The layer that makes `value`, if it may go on past it.
  FusedLayer* open_layer(ValueId value) {
    if (slot_of_[value] < 0 || uses_[value] != 1) return nullptr;
    FusedLayer& layer = slots_[slot_of_[value]];
    return has_epilogue(layer.core) ? &layer : nullptr;
  }

  static FusedLayer vacate(FusedLayer& slot) { return std::exchange(slot, FusedLayer{}); }

  static FusedLayer element_wise_layer(ValueId input) { return {.inputs = {input}, .output = input}; }

  FusedLayer core_layer(const Node& node) const {
    if (!std::holds_alternative<Conv>(node.op)) return {node.op, node.inputs};
    return {node.op,
            {node.inputs[0]},
            graph_.values[node.inputs[1]].constant,
            graph_.values[node.inputs[2]].constant,
            node.output};
  }

  FusedLayer function_layer(ValueId input, const ScalarFunction& function) {
    FusedLayer* open = open_layer(input);
    if (open && absorb_function(*open, function)) return vacate(*open);
    if (open && open->mixing && !open->activation && before_table_.contains(input)) {
      open->last_function = {function, input};
      return vacate(*open);
    }
    FusedLayer layer = element_wise_layer(input);
    absorb_function(layer, function);
    return layer;
  }

  FusedLayer binary_layer(const Node& node) {
    const auto fills_output = [&](int side) {
      return graph_.shape(node.inputs[side]) == graph_.shape(node.output);
    };
    const int later = slot_of_[node.inputs[1]] > slot_of_[node.inputs[0]] ? 1 : 0;
    for (const int side : {later, 1 - later}) {
      FusedLayer* open = open_layer(node.inputs[side]);
      if (open && open->activation && whole_.counts_far(open->output)) continue;  // Its clamp needs no table.
      if (open && can_mix(*open) && fills_output(side)) return absorb_binary(vacate(*open), node, side);
    }
    const auto merit = [&](int side) {
      return std::pair(!graph_.values[node.inputs[side]].constant, fills_output(side));
    };
    const int side = merit(1) > merit(0) ? 1 : 0;
    return absorb_binary(element_wise_layer(node.inputs[side]), node, side);
  }

  FusedLayer absorb_binary(FusedLayer layer, const Node& node, int side) const {
    Binary::Kind kind = std::get<Binary>(node.op).kind;
    if (kind == Binary::Kind::gate) kind = Binary::Kind::multiply;  // Codes are finite.
    const ValueId operand = node.inputs[1 - side];
    if (absorb_channel_constant(layer, kind, graph_.values[operand], side == 0)) return layer;
    Mixing mixing{kind == Binary::Kind::multiply ? Mix::multiply : Mix::add, node.inputs[side], operand};
    if (kind == Binary::Kind::subtract) (side == 0 ? mixing.operand_gain : mixing.own_gain) = -1;
    layer.mixing = mixing;
    return layer;
  }

  const Graph& graph_;
  const std::set<ValueId>& before_table_;
  WholeNumbers whole_;
  std::vector<int> uses_, slot_of_;
  std::vector<FusedLayer> slots_;  // A vacated slot has no output.
};

}  // namespace

Plan fuse(const Graph& graph, const std::set<ValueId>& before_table) {
  return Fuser(graph, before_table).take();
}

}  // namespace nngen
