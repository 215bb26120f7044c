#include "quantize/gains/routes.h"

#include <boost/pending/disjoint_sets.hpp>

#include "base/overloaded.h"
#include "ops/movement.h"
#include "quantize/calibration/statistics.h"

namespace nngen {
namespace {

using Labels = Tensor<int32_t>;  // A label for each element of a value, with size 1 along axes of no change.
using ChannelLabels = std::vector<int32_t>;
constexpr int32_t any_gain = -1;  // Padding zeros.

// f(g x) = g f(x) for every g above zero.
bool passes_gain(const Unary& op) {
  const auto is_neutral = [](float limit) { return limit == 0 || std::isinf(limit); };
  return op.kind == Unary::Kind::leaky_relu || op.kind == Unary::Kind::abs ||
         (op.kind == Unary::Kind::clip && is_neutral(op.alpha) && is_neutral(op.beta));
}

Labels without_level_axes(Labels labels) {
  for (int axis = static_cast<int>(labels.shape.size()) - 1; axis >= 0; --axis) {
    const AxisSplit split(labels.shape, axis);
    bool is_level = split.size > 1;
    for (int64_t outer = 0; is_level && outer < split.outer; ++outer) {
      const auto first = labels.data.begin() + outer * split.size * split.inner;
      is_level = std::equal(first + split.inner, first + split.size * split.inner, first);
    }
    if (!is_level) continue;
    Shape shape = labels.shape;
    shape[axis] = 1;
    labels = copy_strided(labels, shape, row_major_strides(labels.shape));
  }
  return labels;
}

class RouteTracer {
 public:
  RouteTracer(const Decomposition& decomposition, const Plan& plan, const std::set<ValueId>& may_multiply)
      : graph_(decomposition.graph), labels_(graph_.values.size()), channels_(graph_.values.size()) {
    fresh(1);  // Routes::pinned.
    std::set<ValueId> within_norms;
    for (const ScaledRows& rows : decomposition.hints.norms)
      within_norms.insert({rows.input, rows.centred, rows.sizes, rows.peak, rows.inverse_size, rows.factor});
    for (const Node& node : graph_.nodes) {
      const ValueId value = node.output;
      if (plan.repeats.contains(value)) {
        set_channels(value, all_pinned(node));  // Gains would give each step weights of its own.
        continue;
      }
      if (is_movement(node.op)) {
        labels_[value] = moved_labels(node);
      } else {
        set_channels(value, std::visit([&](const auto& op) { return result_of(op, node); }, node.op));
      }
      if (plan.grids[value] || plan.whole[value] || decomposition.hints.reach.contains(value) ||
          decomposition.hints.ranges.contains(value) || within_norms.contains(value)) {
        pin(value);
      } else if (may_multiply.contains(value) && channel_count(value) > 1 && is_pinned(value)) {
        set_channels(value, fresh(channel_count(value)));
        multiplied_.insert(value);
      }
    }
    for (const Port& output : graph_.outputs) pin(output.value);
  }

  Routes take() {
    Routes routes{.of_value = std::vector<std::vector<int>>(channels_.size())};
    pin_shared_multiplications();
    std::map<size_t, int> numbers{{leader(Routes::pinned), Routes::pinned}};
    for (ValueId value = 0; value < std::ssize(channels_); ++value) {
      if (channels_[value].empty() || is_pinned(value)) continue;
      for (const int32_t label : channels_[value])
        routes.of_value[value].push_back(numbers.try_emplace(leader(label), numbers.size()).first->second);
      if (multiplied_.contains(value)) routes.multiplied.insert(value);
    }
    routes.count = static_cast<int>(numbers.size());
    return routes;
  }

 private:
  ChannelLabels result_of(const Conv& op, const Node& node) {
    channels_of(node.inputs[0]);
    if (!op.quantized_weights) return fresh(channel_count(node.output));
    return all_pinned(node);
  }
  ChannelLabels result_of(const MaxPool&, const Node& node) { return channels_of(node.inputs[0]); }
  ChannelLabels result_of(const Unary& op, const Node& node) {
    return passes_gain(op) ? channels_of(node.inputs[0]) : all_pinned(node);
  }
  ChannelLabels result_of(const Reduce& op, const Node& node) {
    const bool keeps_channels = !gives_index(op) && fills_channels(node, 0);
    return keeps_channels ? channels_of(node.inputs[0]) : all_pinned(node);
  }
  ChannelLabels result_of(const Binary& op, const Node& node) {
    return op.kind == Binary::Kind::add || op.kind == Binary::Kind::subtract ? sum_of(node)
                                                                             : product_of(node);
  }
  ChannelLabels result_of(const auto&, const Node& node) { return all_pinned(node); }

  ChannelLabels sum_of(const Node& node) {
    if (!fills_channels(node, 0) || !fills_channels(node, 1)) return all_pinned(node);
    ChannelLabels labels = fresh(channel_count(node.output));
    for (const ValueId input : node.inputs) {
      if (graph_.values[input].constant) continue;  // It is amplified to match.
      const ChannelLabels& terms = channels_of(input);
      for (size_t channel = 0; channel < labels.size(); ++channel) join(labels[channel], terms[channel]);
    }
    return labels;
  }

  // One factor carries the gain: the feature map, and not the gate.
  ChannelLabels product_of(const Node& node) {
    const auto merit = [&](int side) {
      const ValueId factor = node.inputs[side];
      return std::tuple(!graph_.values[factor].constant && fills_channels(node, side), !is_pinned(factor),
                        element_count(graph_.shape(factor)));
    };
    const int side = merit(1) > merit(0) ? 1 : 0;
    if (!std::get<0>(merit(side))) return all_pinned(node);
    const ChannelLabels& labels = channels_of(node.inputs[side]);
    if (is_channel_constant(graph_.values[node.inputs[1 - side]], graph_.shape(node.output)))
      return fresh(std::ssize(labels));
    pin(node.inputs[1 - side]);
    return labels;
  }

  ChannelLabels all_pinned(const Node& node) {
    for (const ValueId input : node.inputs) pin(input);
    return ChannelLabels(channel_count(node.output), Routes::pinned);
  }

  Labels moved_labels(const Node& node) {
    const auto is_free = [&](ValueId input) {
      return labels_of(input).data != ChannelLabels{Routes::pinned};
    };
    if (std::ranges::none_of(node.inputs, is_free)) return {};
    std::vector<Labels> whole;
    Operands<int32_t> operands;
    whole.reserve(node.inputs.size());
    for (const ValueId input : node.inputs)
      operands.push_back(&whole.emplace_back(move_data(Expand{graph_.shape(input)}, labels_of(input))));
    return without_level_axes(
        std::visit(Overloaded{[&](const MovementOperator auto& op) { return move_data(op, operands); },
                              [](const auto&) { return Labels{}; }},
                   node.op));
  }

  const Labels& labels_of(ValueId value) {
    if (labels_[value].data.empty()) {
      const auto& constant = graph_.values[value].constant;
      const bool is_zero = constant && std::ranges::count(constant->data, 0) == std::ssize(constant->data);
      labels_[value] = {Shape(graph_.shape(value).size(), 1), {is_zero ? any_gain : Routes::pinned}};
    }
    return labels_[value];
  }

  // What a view has put into one channel must have one gain from here on.
  const ChannelLabels& channels_of(ValueId value) {
    if (!channels_[value].empty()) return channels_[value];
    if (graph_.values[value].constant)
      return channels_[value] = ChannelLabels(channel_count(value), Routes::pinned);
    ChannelLabels joined = fresh(channel_count(value));
    const Labels& labels = labels_of(value);
    const bool varies = joined.size() > 1 && labels.shape[1] > 1;
    const int64_t run = varies ? AxisSplit(labels.shape, 1).inner : std::ssize(labels.data);
    for (size_t channel = 1; !varies && channel < joined.size(); ++channel) join(joined[0], joined[channel]);
    for (size_t at = 0; at < labels.data.size(); ++at) {
      if (labels.data[at] != any_gain) join(joined[at / run % joined.size()], labels.data[at]);
    }
    set_channels(value, std::move(joined));
    return channels_[value];
  }

  void set_channels(ValueId value, ChannelLabels labels) {
    Shape shape(graph_.shape(value).size(), 1);
    if (labels.size() > 1) shape[1] = std::ssize(labels);
    labels_[value] = without_level_axes({shape, labels});
    channels_[value] = std::move(labels);
  }

  // The factors of one product lie on a grid of their own, so no route may run through two.
  void pin_shared_multiplications() {
    std::map<size_t, ValueId> owners;
    std::vector<int32_t> shared;
    for (const ValueId value : multiplied_) {
      for (const int32_t label : channels_[value]) {
        if (owners.try_emplace(leader(label), value).first->second != value) shared.push_back(label);
      }
    }
    for (const int32_t label : shared) join(label, Routes::pinned);
  }

  void pin(ValueId value) {
    if (graph_.values[value].constant) return;
    for (const int32_t label : channels_of(value)) join(label, Routes::pinned);
  }
  bool is_pinned(ValueId value) {
    return graph_.values[value].constant || std::ranges::all_of(channels_of(value), [&](int32_t label) {
             return leader(label) == leader(Routes::pinned);
           });
  }

  int64_t channel_count(ValueId value) const { return channel_split(graph_.shape(value)).size; }
  bool fills_channels(const Node& node, int operand) const {
    return channel_count(node.output) > 1 &&
           channel_count(node.inputs[operand]) == channel_count(node.output);
  }

  ChannelLabels fresh(int64_t count) {
    ChannelLabels labels(count);
    std::iota(labels.begin(), labels.end(), next_label_);
    next_label_ += static_cast<int32_t>(count);
    sets_.link(static_cast<size_t>(next_label_), static_cast<size_t>(next_label_));  // That makes room.
    return labels;
  }
  size_t leader(int32_t label) { return sets_.find_set(static_cast<size_t>(label)); }
  void join(int32_t a, int32_t b) { sets_.union_set(static_cast<size_t>(a), static_cast<size_t>(b)); }

  const Graph& graph_;
  std::vector<Labels> labels_;
  std::vector<ChannelLabels> channels_;
  std::set<ValueId> multiplied_;
  boost::disjoint_sets_with_storage<> sets_;
  int32_t next_label_ = 0;
};

}  // namespace

bool is_channel_constant(const Value& value, const Shape& shape) {
  const int64_t channels = channel_split(shape).size;
  return value.constant && channels > 1 && value.shape[1] == channels &&
         element_count(value.shape) == channels;
}

Routes trace_routes(const Decomposition& decomposition, const Plan& plan,
                    const std::set<ValueId>& may_multiply) {
  return RouteTracer(decomposition, plan, may_multiply).take();
}

}  // namespace nngen
