// Pruning leaves filters of zeros, whose channels are constant, and channels that every reader multiplies by
// zero. Both can go from all the tensors that share those channels, if only dense convolutions make and read
// them.
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "base/integers.h"
#include "base/rows.h"
#include "graph/operator_kinds.h"
#include "ops/evaluate.h"
#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

// In a flattened tensor, each of the channels is several rows of axis 1.
struct SharedChannels {
  std::vector<Node*> makers, passers, readers;
  bool is_closed = true;
};

bool is_dense_conv(const Node& node) {
  const auto* conv = std::get_if<Conv>(&node.op);
  return conv && conv->groups == 1 && !interpolates(node.op);
}

bool passes_channels(const Graph& graph, const Node& node) {
  const Shape &from = graph.shape(node.inputs[0]), &to = graph.shape(node.output);
  if (from.size() < 2 || to.size() < 2) return false;
  if (const auto* conv = std::get_if<Conv>(&node.op)) return conv->groups == from[1] && to[1] == from[1];
  if (const auto* reduce = std::get_if<Reduce>(&node.op)) return std::ranges::count(reduce->axes, 1) == 0;
  if (std::holds_alternative<Reshape>(node.op)) return from[0] == to[0] && to[1] % from[1] == 0;
  return (is_element_wise(node.op) || std::holds_alternative<MaxPool>(node.op)) &&
         std::ranges::all_of(node.inputs, [&](ValueId input) {
           return graph.values[input].constant || graph.shape(input)[1] == to[1];
         });
}

std::map<size_t, SharedChannels> find_shared_channels(Graph& graph) {
  boost::disjoint_sets_with_storage<> sets(graph.values.size());
  const auto computed_inputs = [&](const Node& node) {
    std::vector<ValueId> inputs = node.inputs;
    std::erase_if(inputs, [&](ValueId input) { return graph.values[input].constant != nullptr; });
    return inputs;
  };
  for (const Node& node : graph.nodes) {
    if (is_dense_conv(node) || !passes_channels(graph, node)) continue;
    for (const ValueId input : computed_inputs(node)) sets.union_set(input, node.output);
  }
  std::map<size_t, SharedChannels> found;
  const auto of = [&](ValueId value) -> SharedChannels& { return found[sets.find_set(value)]; };
  for (Node& node : graph.nodes) {
    if (is_dense_conv(node)) {
      of(node.output).makers.push_back(&node);
      of(node.inputs[0]).readers.push_back(&node);
    } else if (passes_channels(graph, node) && !computed_inputs(node).empty()) {
      of(node.output).passers.push_back(&node);
    } else {
      of(node.output).is_closed = false;
      for (const ValueId input : node.inputs) of(input).is_closed = false;
    }
  }
  for (const auto* ports : {&graph.inputs, &graph.outputs}) {
    for (const Port& port : *ports) of(port.value).is_closed = false;
  }
  return found;
}

// A tensor as (outer, channel, inner), where the channels share `axis` equally.
AxisSplit by_channels(const Shape& shape, int axis, int64_t channels) {
  const AxisSplit split(shape, axis);
  return {{split.outer, channels, split.size / channels * split.inner}, 1};
}

std::span<const float> run_of(const FloatTensor& tensor, const AxisSplit& split, int64_t outer,
                              int64_t channel) {
  return std::span(tensor.data).subspan((outer * split.size + channel) * split.inner, split.inner);
}

bool is_all(const FloatTensor& tensor, int axis, int64_t channels, int64_t channel, float value) {
  const AxisSplit split = by_channels(tensor.shape, axis, channels);
  for (int64_t outer = 0; outer < split.outer; ++outer) {
    if (std::ranges::any_of(run_of(tensor, split, outer, channel), [&](float x) { return x != value; }))
      return false;
  }
  return true;
}

class ChannelDropper {
 public:
  ChannelDropper(Graph& graph, const SharedChannels& shared)
      : graph_(graph), shared_(shared), channels_(graph.shape(shared.makers.front()->output)[1]) {}

  void run() {
    if (std::ranges::any_of(shared_.makers,
                            [&](const Node* maker) { return graph_.shape(maker->output)[1] != channels_; }))
      return;
    std::vector<int64_t> constant, idle;
    for (int64_t channel = 0; channel < channels_; ++channel) {
      const auto is_zero_in = [&](const std::vector<Node*>& convs, int axis) {
        return std::ranges::all_of(
            convs, [&](const Node* conv) { return is_all(weights_of(*conv), axis, channels_, channel, 0); });
      };
      if (is_zero_in(shared_.readers, 1)) {
        idle.push_back(channel);
      } else if (is_zero_in(shared_.makers, 0)) {
        constant.push_back(channel);
      }
    }
    if (!constant.empty()) keep_those_that_fold(constant);
    idle.insert(idle.end(), constant.begin(), constant.end());
    // Part of a vector is no quicker than all of it, and tensors of whole vectors lie better in memory.
    const int64_t kept =
        round_up(std::max<int64_t>(channels_ - std::ssize(idle), 1), channels_ >= 32 ? 16 : 4);
    if (kept >= channels_) return;
    idle.resize(channels_ - kept);
    is_dropped_.resize(channels_);
    for (const int64_t channel : idle) is_dropped_[channel] = true;
    std::erase_if(constant, [&](int64_t channel) { return !is_dropped_[channel]; });
    for (Node* reader : shared_.readers) fold_constants_into(*reader, constant);
    narrow_all(kept);
  }

 private:
  const FloatTensor& weights_of(const Node& conv) const { return *graph_.values[conv.inputs[1]].constant; }
  static bool pads(const Node& conv) {
    const Window& window = std::get<Conv>(conv.op).window;
    return window.pad_begin != Window::Pair{0, 0} || window.pad_end != Window::Pair{0, 0};
  }
  float level_at(const Node& reader, int64_t channel) const {
    const FloatTensor& input = with_zero_filters_.at(reader.inputs[0]);
    return run_of(input, by_channels(input.shape, 1, channels_), 0, channel).front();
  }

  // A constant goes into its readers' biases. Beside padding it cannot, so one such channel stays and carries
  // the others.
  void keep_those_that_fold(std::vector<int64_t>& constant) {
    for (const Node* maker : shared_.makers) {
      const FloatTensor bias{{1, channels_, 1, 1}, graph_.values[maker->inputs[2]].constant->data};
      with_zero_filters_[maker->output] = move_data(Expand{graph_.shape(maker->output)}, bias);
    }
    for (const Node* node : shared_.passers) {
      std::vector<const FloatTensor*> operands;
      operands.reserve(node->inputs.size());
      for (const ValueId input : node->inputs)
        operands.push_back(graph_.values[input].constant ? graph_.values[input].constant.get()
                                                         : &with_zero_filters_.at(input));
      with_zero_filters_[node->output] = evaluate_operator(node->op, operands);
    }
    const auto any_reader = [&](auto is_so) { return std::ranges::any_of(shared_.readers, is_so); };
    std::erase_if(constant, [&](int64_t channel) {
      return any_reader([&](const Node* reader) {
        return !is_all(with_zero_filters_.at(reader->inputs[0]), 1, channels_, channel,
                       level_at(*reader, channel));
      });
    });
    const auto meets_padding = [&](int64_t channel) {
      return any_reader([&](const Node* reader) { return pads(*reader) && level_at(*reader, channel) != 0; });
    };
    if (std::ranges::none_of(constant, meets_padding)) return;
    const auto weakest_level = [&](int64_t channel) {
      float weakest = HUGE_VALF;
      for (const Node* reader : shared_.readers) {
        if (pads(*reader))
          weakest = std::min(weakest, std::get<Conv>(reader->op).quantized_weights
                                          ? 0
                                          : std::abs(level_at(*reader, channel)));
      }
      return weakest;
    };
    carrier_ = std::ranges::max(constant, {}, weakest_level);
    std::erase_if(constant, [&, can_carry = weakest_level(carrier_) > 0](int64_t channel) {
      return can_carry ? channel == carrier_ : meets_padding(channel);
    });
  }

  void fold_constants_into(Node& reader, const std::vector<int64_t>& constant) {
    FloatTensor weights = weights_of(reader), bias = *graph_.values[reader.inputs[2]].constant;
    const AxisSplit split = by_channels(weights.shape, 1, channels_);
    for (const int64_t channel : constant) {
      const double level = level_at(reader, channel);
      for (int64_t filter = 0; filter < split.outer && level != 0; ++filter) {
        const std::span<const float> taps = run_of(weights, split, filter, channel);
        if (!pads(reader))
          bias.data[filter] += static_cast<float>(level * std::reduce(taps.begin(), taps.end(), 0.0));
        for (int64_t tap = 0; pads(reader) && tap < split.inner; ++tap)
          weights.data[(filter * channels_ + carrier_) * split.inner + tap] +=
              static_cast<float>(taps[tap] * level / level_at(reader, carrier_));
      }
    }
    replace(reader.inputs[1], narrowed_along(weights, 1));
    replace(reader.inputs[2], std::move(bias));
  }

  FloatTensor narrowed_along(const FloatTensor& tensor, int axis) const {
    const AxisSplit split = by_channels(tensor.shape, axis, channels_);
    FloatTensor result{tensor.shape};
    result.shape[axis] = tensor.shape[axis] / channels_ * std::ranges::count(is_dropped_, false);
    for (int64_t run = 0; run < split.outer * channels_; ++run) {
      if (!is_dropped_[run % channels_])
        std::ranges::copy(run_of(tensor, split, 0, run), std::back_inserter(result.data));
    }
    return result;
  }

  void replace(ValueId& constant, FloatTensor tensor) {
    constant = graph_.add_constant(std::move(tensor), graph_.values[constant].name);
  }

  void narrow_all(int64_t kept) {
    const double shrinking = static_cast<double>(channels_) / static_cast<double>(kept);
    for (Node* reader : shared_.readers) std::get<Conv>(reader->op).own_share *= shrinking;
    for (const auto* nodes : {&shared_.makers, &shared_.passers}) {
      for (Node* node : *nodes) {
        int64_t& rows = graph_.values[node->output].shape[1];
        rows = rows / channels_ * kept;
        if (auto* reshape = std::get_if<Reshape>(&node->op)) reshape->shape[1] = rows;
        auto* conv = std::get_if<Conv>(&node->op);
        if (conv) conv->own_share *= shrinking;
        if (conv && nodes == &shared_.passers) conv->groups = rows;
        for (ValueId& input : node->inputs) {
          const auto constant = graph_.values[input].constant;
          const bool has_channels =
              constant && (conv ? &input != node->inputs.data() : constant->shape[1] > 1);
          if (has_channels) replace(input, narrowed_along(*constant, conv ? 0 : 1));
        }
      }
    }
  }

  Graph& graph_;
  const SharedChannels& shared_;
  const int64_t channels_;
  std::map<ValueId, FloatTensor> with_zero_filters_;  // Each tensor, were all the makers' weights zero.
  std::vector<bool> is_dropped_;
  int64_t carrier_ = -1;
};

}  // namespace

void drop_zero_channels(Graph& graph) {
  for (const auto& [leader, shared] : find_shared_channels(graph)) {
    if (shared.is_closed && !shared.makers.empty()) ChannelDropper(graph, shared).run();
  }
}

}  // namespace nngen
