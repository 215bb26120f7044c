#include "scheduler/bands.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/integers.h"
#include "base/overloaded.h"

namespace nngen {
namespace {

constexpr int row_axis = 2;

Window* window_of(IntegerOperator& op) {
  if (auto* conv = std::get_if<IntegerConv>(&op)) return &conv->window;
  auto* pool = std::get_if<IntegerMaxPool>(&op);
  return pool ? &pool->window : nullptr;
}

// A value of the new graph that holds rows begin..end of one of the old.
struct HeldRows {
  ValueId value = -1;
  int64_t begin = 0, end = 0;
};

// What has been made so far of a value of the chain.
struct RollingValue {
  HeldRows held;
  int64_t wanted_end = 0;  // In this band.
  bool leaves_chain = false;
  std::vector<ValueId> bands;
};

// Rewrites each chain as slices, smaller layers and concatenations, which are views once they are placed.
class BandCutter {
 public:
  BandCutter(const IntegerGraph& graph, const std::vector<Chain>& chains)
      : banded{graph.values, {}, graph.inputs, graph.outputs, graph.calls},
        old_values(graph.values.size()),
        graph_(graph),
        last_readers_(find_last_readers(graph)) {
    std::iota(old_values.begin(), old_values.end(), 0);
    const int layers = static_cast<int>(graph.layers.size());
    int next = 0;
    for (const Chain& chain : chains) {
      for (; next < chain.first; ++next) append(graph.layers[next], next);
      cut(chain);
      next = chain.end;
    }
    for (; next < layers; ++next) append(graph.layers[next], next);
  }

  IntegerGraph banded;
  std::vector<ValueId> old_values;
  std::vector<int> old_layers;

 private:
  int64_t rows_of(ValueId value) const { return graph_.values[value].shape[row_axis]; }

  void append(Layer layer, int old_layer) {
    banded.layers.push_back(std::move(layer));
    old_layers.push_back(old_layer);
  }

  Shape shape_with(ValueId like, int64_t rows) const {
    Shape shape = banded.values[like].shape;
    shape[row_axis] = rows;
    return shape;
  }

  // Appends a layer that makes so many rows of `like`.
  ValueId make(IntegerOperator op, std::vector<ValueId> inputs, ValueId like, int64_t rows, int old_layer) {
    IntegerValue value = banded.values[like];
    value.shape = shape_with(like, rows);
    value.constant = nullptr;
    banded.values.push_back(std::move(value));
    old_values.push_back(old_values[like]);
    const auto made = static_cast<ValueId>(banded.values.size() - 1);
    append({std::move(op), std::move(inputs), made, graph_.layers[old_layer].sources}, old_layer);
    return made;
  }

  ValueId rows_in(const HeldRows& held, int64_t begin, int64_t end, int old_layer) {
    if (begin == held.begin && end == held.end) return held.value;
    const Shape shape = shape_with(held.value, end - begin);
    Slice slice{Shape(shape.size(), 0), Shape(shape.size(), 1), shape};
    slice.start[row_axis] = begin - held.begin;
    return make(slice, {held.value}, held.value, end - begin, old_layer);
  }

  // The input's rows that the result's rows begin..end read, with the padding.
  std::pair<int64_t, int64_t> reach(const Layer& layer, size_t input, int64_t begin, int64_t end) const {
    if (const int64_t each = rows_from_each(graph_, layer); each > 1)
      return {begin / each, ceil_div(end, each)};
    const Window window = row_window(layer, input);
    return {begin * window.stride[0] - window.pad_begin[0],
            (end - 1) * window.stride[0] - window.pad_begin[0] + window.span(0)};
  }

  // Rows of a Resize come in whole sets. Those of its size follow suit, so that no rows are left over to be
  // copied.
  int64_t grain_of(const Chain& chain, ValueId value) const {
    int64_t grain = 1;
    for (int index = chain.first; index < chain.end; ++index) {
      const Layer& layer = graph_.layers[index];
      if (rows_of(layer.output) == rows_of(value)) grain = std::lcm(grain, rows_from_each(graph_, layer));
    }
    return grain;
  }

  void cut(const Chain& chain) {
    rolling_.clear();
    for (int index = chain.first; index < chain.end; ++index) {
      const ValueId output = graph_.layers[index].output;
      rolling_[output].leaves_chain = last_readers_[output] >= chain.end;
    }
    for (int64_t band = 1; band <= chain.bands; ++band) {
      find_wanted_rows(chain, band);
      for (int index = chain.first; index < chain.end; ++index) {
        advance(chain, index);
        for (const ValueId input : graph_.layers[index].inputs) {
          if (chain.parks_rows && last_readers_[input] == index && rolling_.contains(input))
            park(chain, input, index);
        }
      }
    }
    for (int index = chain.first; index < chain.end; ++index) {
      const Layer& layer = graph_.layers[index];
      const RollingValue& result = rolling_.at(layer.output);
      if (result.leaves_chain) append({Concat{row_axis}, result.bands, layer.output, layer.sources}, index);
    }
  }

  // A layer that nothing in the chain reads makes its share; the others make what their readers need.
  void find_wanted_rows(const Chain& chain, int64_t band) {
    for (auto& [value, state] : rolling_) state.wanted_end = -1;
    for (int index = chain.end; index-- > chain.first;) {
      const Layer& layer = graph_.layers[index];
      int64_t& end = rolling_.at(layer.output).wanted_end;
      if (end < 0 || band == chain.bands) end = ceil_div(rows_of(layer.output) * band, chain.bands);
      end = round_up(end, grain_of(chain, layer.output));
      for (size_t input = 0; input < layer.inputs.size(); ++input) {
        const auto source = rolling_.find(layer.inputs[input]);
        if (source == rolling_.end()) continue;
        const int64_t needed = std::min(reach(layer, input, 0, end).second, rows_of(source->first));
        source->second.wanted_end = std::max(source->second.wanted_end, needed);
      }
    }
  }

  // The first row of the value that its readers in the chain are not done with.
  int64_t first_needed(const Chain& chain, ValueId value) const {
    int64_t first = rolling_.at(value).held.end;
    for (int index = chain.first; index < chain.end; ++index) {
      const Layer& reader = graph_.layers[index];
      const int64_t done = rolling_.at(reader.output).held.end;
      for (size_t input = 0; input < reader.inputs.size(); ++input) {
        if (reader.inputs[input] == value && done < rows_of(reader.output))
          first = std::min(first, reach(reader, input, done, done + 1).first);
      }
    }
    return std::max<int64_t>(first, 0);
  }

  // Makes the layer's next rows, behind a copy of the earlier ones that are still needed.
  void advance(const Chain& chain, int index) {
    const ValueId output = graph_.layers[index].output;
    RollingValue& state = rolling_.at(output);
    const int64_t begin = state.held.end, end = state.wanted_end;
    if (end <= begin) return;
    const int64_t kept = first_needed(chain, output);
    ValueId made = state.bands.emplace_back(make_rows(index, begin, end));
    if (kept < begin)
      made =
          make(Concat{row_axis}, {rows_in(state.held, kept, begin, index), made}, output, end - kept, index);
    state.held = {made, kept, end};
  }

  // The rows still needed move to a buffer of their own, which frees the band's. The Expand keeps that
  // buffer from being placed inside the next band's.
  void park(const Chain& chain, ValueId value, int index) {
    HeldRows& held = rolling_.at(value).held;
    const int64_t kept = first_needed(chain, value), rows = held.end - kept;
    if (rows == 0 || 2 * rows > held.end - held.begin) return;
    const ValueId copy = make(Concat{row_axis}, {rows_in(held, kept, held.end, index)}, value, rows, index);
    held = {make(Expand{shape_with(value, rows)}, {copy}, value, rows, index), kept, held.end};
  }

  ValueId make_rows(int index, int64_t begin, int64_t end) {
    const Layer& layer = graph_.layers[index];
    IntegerOperator op = layer.op;
    std::vector<ValueId> inputs = layer.inputs;
    for (size_t input = 0; input < inputs.size(); ++input) {
      const ValueId value = inputs[input];
      Window* window = input == 0 ? window_of(op) : nullptr;
      if (!window && rows_of(value) == 1) continue;
      auto [first, last] = reach(layer, input, begin, end);
      if (window) {
        window->pad_begin[0] = std::max<int64_t>(-first, 0);
        window->pad_end[0] = std::max<int64_t>(last - rows_of(value), 0);
      }
      const auto source = rolling_.find(value);
      const HeldRows held =
          source == rolling_.end() ? HeldRows{value, 0, rows_of(value)} : source->second.held;
      // Rows that a stride leaves over stay, so that a pool still reads all of its producer's result.
      if (window && last < held.end && held.end - last < window->stride[0]) last = held.end;
      inputs[input] = rows_in(held, std::max<int64_t>(first, 0), std::min(last, held.end), index);
    }
    std::visit(
        [&](auto& view) {
          if constexpr (requires { view.shape; }) view.shape[row_axis] = end - begin;
        },
        op);
    return make(std::move(op), std::move(inputs), layer.output, end - begin, index);
  }

  const IntegerGraph& graph_;
  std::vector<int> last_readers_;
  std::map<ValueId, RollingValue> rolling_;
};

}  // namespace

bool runs_by_rows(const IntegerGraph& graph, const Layer& layer) {
  const Shape& shape = graph.values[layer.output].shape;
  const Shape& source = graph.values[layer.inputs[0]].shape;
  if (shape.size() < 4 || source.size() < 4 || shape[row_axis] < 2) return false;
  const auto always_meets_input = [](const Window& window) {
    return std::max(window.pad_begin[0], window.pad_end[0]) < window.span(0);
  };
  const auto has_all_rows = [&] { return source[row_axis] == shape[row_axis]; };
  return std::visit(
      Overloaded{[&](const IntegerConv& conv) { return always_meets_input(conv.window); },
                 [&](const IntegerMaxPool& pool) { return always_meets_input(pool.window); },
                 [&](const IntegerSum& sum) {
                   return sum.axes.empty() &&
                          (sum.epilogue.channels.size() == 1 || sum.epilogue.channel_axis != row_axis);
                 },
                 [&](const Slice& slice) { return has_all_rows() && slice.step[row_axis] == 1; },
                 [&](const Concat& concat) { return concat.axis != row_axis; },
                 [&](const Expand&) { return has_all_rows(); },
                 [&](const Reshape&) {
                   return source[0] == shape[0] && source[1] == shape[1] && source[row_axis] > 1 &&
                          shape[row_axis] % source[row_axis] == 0;
                 },
                 [](const auto&) { return false; }},
      layer.op);
}

int64_t rows_from_each(const IntegerGraph& graph, const Layer& layer) {
  if (!std::holds_alternative<Reshape>(layer.op)) return 1;
  return graph.values[layer.output].shape[row_axis] / graph.values[layer.inputs[0]].shape[row_axis];
}

std::vector<int> find_last_readers(const IntegerGraph& graph) {
  std::vector<int> readers(graph.values.size(), -1);
  const int layers = static_cast<int>(graph.layers.size());
  for (int index = 0; index < layers; ++index) {
    for (const ValueId input : graph.layers[index].inputs) readers[input] = index;
  }
  for (const IntegerPort& output : graph.outputs) readers[output.value] = layers;
  return readers;
}

Window row_window(const Layer& layer, size_t input) {
  if (input > 0) return {};
  if (const auto* conv = std::get_if<IntegerConv>(&layer.op)) return conv->window;
  const auto* pool = std::get_if<IntegerMaxPool>(&layer.op);
  return pool ? pool->window : Window{};
}

KernelGraph assign_in_bands(const IntegerGraph& graph, const std::vector<Chain>& chains,
                            const Hardware& hardware, const Optimisations& optimisations) {
  const BandCutter cutter(graph, chains);
  KernelGraph kernels = assign_kernels(cutter.banded, hardware, optimisations);
  for (Buffer& buffer : kernels.buffers) buffer.value = cutter.old_values[buffer.value];
  for (Kernel& kernel : kernels.kernels) {
    if (kernel.completed_value >= std::ssize(graph.values)) kernel.completed_value = -1;
    if (kernel.graph_layer < 0) continue;
    const ValueId made = cutter.banded.layers[kernel.graph_layer].output;
    kernel.graph_layer = cutter.old_layers[kernel.graph_layer];
    kernel.layer_share *= static_cast<double>(element_count(cutter.banded.values[made].shape)) /
                          static_cast<double>(element_count(graph.values[cutter.old_values[made]].shape));
  }
  return kernels;
}

}  // namespace nngen
