#include "scheduler/assign.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <map>

#include "scheduler/dense_kernels.h"
#include "scheduler/filled_slices.h"
#include "scheduler/footprint.h"
#include "scheduler/gathered_parts.h"
#include "scheduler/selections.h"

namespace nngen {
namespace {

class Assigner : KernelWriter {
 public:
  Assigner(const IntegerGraph& graph, const Hardware& hardware, const Optimisations& optimisations)
      : KernelWriter(graph, hardware, optimisations),
        graph_(graph),
        hardware_(hardware),
        optimisations_(optimisations),
        uses_(graph.values.size()),
        consumers_(graph.values.size()),
        readers_(graph.values.size()) {
    for (const Layer& layer : graph.layers) {
      for (const ValueId input : layer.inputs) {
        ++uses_[input];
        consumers_[input] = &layer;
        readers_[input].push_back(&layer);
      }
    }
    for (const IntegerPort& output : graph.outputs) ++uses_[output.value];
    result.parameters_register = hardware.parameters_register();
  }

  KernelGraph run() && {
    const std::vector<size_t> value_stage = value_stages(graph_, graph_.layers, graph_.calls);
    const auto stages = steps_by_stage(graph_, graph_.layers, graph_.calls);
    for (size_t stage = 0; stage < stages.size(); ++stage) {
      for (const Layer* layer : stages[stage]) assign_layer(*layer);
      for (size_t index = 0; index < graph_.outputs.size(); ++index) {
        if (value_stage[graph_.outputs[index].value] == stage) complete_output(index);
      }
      if (stage < graph_.calls.size())
        result.calls.push_back({graph_.calls[stage], static_cast<int>(result.kernels.size()) - 1});
    }
    mark_early_stores();
    return std::move(result);
  }

 private:
  void assign_layer(const Layer& layer) {
    if (std::erase(fused_, &layer) > 0) return;
    turn_to(layer);
    const size_t kernels = result.kernels.size(), pools = fused_.size();
    std::visit([&](const auto& op) { assign(op, layer); }, layer.op);
    const ValueId made = (fused_.size() > pools ? *fused_.back() : layer).output;
    if (result.kernels.size() > kernels) note_completed(made, placement.read(made));
    if (graph_.calls.empty() && result.kernels.size() > kernels) pack_early(made);
  }

  void turn_to(const Layer& layer) {
    name = graph_.values[layer.output].name;
    sources = layer.sources;
    layer_index = static_cast<int>(&layer - graph_.layers.data());
  }

  // Computed weights pass through DRAM, which takes no time of its own if other kernels come between.
  void pack_early(ValueId value, int views = 0) {
    constexpr int most_views = 8;
    for (const Layer* reader : readers_[value]) {
      if (std::holds_alternative<IntegerMatMul>(reader->op) && reader->inputs[1] == value) {
        turn_to(*reader);
        packed_weights(*reader);
      } else if (const std::optional<View> view = views < most_views ? plain_view(*reader) : std::nullopt) {
        placement.settle(reader->output, *view);
        pack_early(reader->output, views + 1);
      }
    }
  }

  void mark_early_stores() {
    int needed_next = -1;
    for (Kernel& kernel : boost::adaptors::reverse(result.kernels)) {
      const int buffer = kernel.access[output_stream].buffer;
      kernel.stores_ahead = result.buffers[buffer].holds_weights && buffer != needed_next;
      if (kernel.has_weights()) needed_next = kernel.weight_buffer;
    }
  }

  std::optional<View> plain_view(const Layer& layer) {
    if (const auto* reshape = std::get_if<Reshape>(&layer.op))
      return reshaped(placement.read(layer.inputs[0]), reshape->shape);
    const auto* transpose = std::get_if<Transpose>(&layer.op);
    return transpose ? std::optional(transposed(placement.read(layer.inputs[0]), transpose->permutation))
                     : std::nullopt;
  }

  int packed_weights(const Layer& matmul) {
    const bool is_wide = graph_.values[matmul.inputs[0]].bits == 16;
    const auto [entry, is_new] = packed_.try_emplace({matmul.inputs[1], is_wide});
    if (!is_new) return entry->second;
    const View matrix = placement.read(matmul.inputs[1], 2);
    const int packed =
        placement.new_view(matmul.inputs[1], {packed_matrix_bytes(matrix.shape, hardware_)}, 0).buffer;
    result.buffers[packed].holds_weights = true;
    for (const auto& [from, to] : packing_copies(matrix, is_wide, packed, hardware_)) copy(from, to);
    return entry->second = packed;
  }

  void complete_output(size_t index) {
    name = graph_.outputs[index].name;
    sources.clear();
    layer_index = -1;
    const size_t kernels = result.kernels.size();
    copy(placement.read(graph_.outputs[index].value), result.outputs[index]);
    if (result.kernels.size() > kernels) note_completed(graph_.outputs[index].value, result.outputs[index]);
  }

  void note_completed(ValueId value, const View& view) {
    result.kernels.back().completed_value = value;
    result.kernels.back().completed = view;
  }

  KernelViews dense_views(const Layer& layer, const Epilogue& epilogue, ValueId made, int axis) {
    KernelViews views{read_contiguous(layer.inputs[0], axis)};
    if (epilogue.mix != Mix::none) views.operand = read_contiguous(layer.inputs.back(), axis);
    const std::optional<View>& home = placement.home(made);
    views.output = home && home->is_contiguous_along(axis) ? *home : placement.new_view(made, axis);
    placement.settle(made, views.output);
    return views;
  }

  // A max pool of small disjoint windows that alone reads this value.
  const Layer* fusable_pool(ValueId value) const {
    constexpr int64_t largest_window = 16;
    if (!optimisations_.fuse_pools || uses_[value] != 1 || consumers_[value] == nullptr) return nullptr;
    const auto* pool = std::get_if<IntegerMaxPool>(&consumers_[value]->op);
    if (pool == nullptr) return nullptr;
    const Window::Pair& size = pool->window.kernel;
    const bool disjoint = pool->window == Window{.kernel = size, .stride = size};
    return disjoint && size[0] * size[1] <= largest_window ? consumers_[value] : nullptr;
  }

  // The maximum or minimum that alone reads this value.
  const Reduce* fusable_selection(ValueId value) const {
    if (!optimisations_.fuse_pools || uses_[value] != 1 || consumers_[value] == nullptr) return nullptr;
    const auto* reduce = std::get_if<Reduce>(&consumers_[value]->op);
    const bool compares = reduce && (reduce->kind == Reduce::Kind::max || reduce->kind == Reduce::Kind::min);
    return compares && !reduce->axes.empty() ? reduce : nullptr;
  }

  const Layer& take_in_reader(const Layer& layer) {
    const Layer& reader = *fused_.emplace_back(consumers_[layer.output]);
    for (const std::string& source : reader.sources) {
      if (std::ranges::count(sources, source) == 0) sources.push_back(source);
    }
    return reader;
  }

  void assign(const IntegerConv& conv, const Layer& layer) {
    const Layer* pool = conv.epilogue.table_last ? nullptr : fusable_pool(layer.output);
    const Window::Pair pool_size =
        pool ? std::get<IntegerMaxPool>(pool->op).window.kernel : Window::Pair{1, 1};
    const ValueId output = (pool ? take_in_reader(layer) : layer).output;
    const auto make = [&](const KernelViews& views) {
      return conv_kernel(conv, views, graph_.values[layer.inputs[0]].quantization.zero_point, pool_size);
    };
    const KernelViews views = dense_views(layer, conv.epilogue, output, 1);
    if (!widens_only_apart(conv, views, make)) return add_with_epilogue(output, views, conv.epilogue, make);
    const View apart = placement.new_view(output, 1);
    add_with_epilogue(output, {views.input, views.operand, apart}, conv.epilogue, make);
    copy(apart, views.output);
  }

  // In a Concat, a convolution's pixels do not lie side by side. A copy may cost less than its idle outputs.
  bool widens_only_apart(const IntegerConv& conv, const KernelViews& views,
                         const std::function<Kernel(const KernelViews&)>& make) {
    const View apart = dense_view(views.output.buffer, views.output.shape, 1);
    if (conv.groups > 1 || 2 * apart.shape[1] > hardware_.outputs ||
        apart.strides[3] == views.output.strides[3])
      return false;
    const auto cycles = [&](Kernel kernel) {
      return rough_cycles(with_filled_slices(std::move(kernel), result, hardware_, optimisations_), result,
                          hardware_);
    };
    return cycles(make({views.input, views.operand, apart})) +
               cycles(copy_kernel(apart, views.output, lanes)) <
           cycles(make(views));
  }

  // A maximum over the rows cannot span two tiles, so a whole matrix must fit the banks.
  bool pools_rows(const IntegerMatMul& matmul, const Layer& layer) const {
    const Reduce* reduce = fusable_selection(layer.output);
    const IntegerValue& rows = graph_.values[layer.inputs[0]];
    const int64_t row_bytes =
        rows.shape[2] * rows.bits / 8 + (matmul.epilogue.mix == Mix::none ? 0 : 2 * hardware_.outputs);
    return reduce && reduce->kind == Reduce::Kind::max && reduce->axes == std::vector{1} &&
           !matmul.epilogue.table_last && rows.shape[1] * row_bytes <= hardware_.activation_bytes() / 2 &&
           rows.shape[1] < max_loop_count &&
           rows.shape[2] * rows.bits / 8 <= hardware_.lanes * hardware_.weight_rows / 2;
  }

  void assign(const IntegerMatMul& matmul, const Layer& layer) {
    const bool is_wide = graph_.values[layer.inputs[0]].bits == 16;
    const int packed = packed_weights(layer);
    const ValueId output = (pools_rows(matmul, layer) ? take_in_reader(layer) : layer).output;
    add_with_epilogue(
        output, dense_views(layer, matmul.epilogue, output, 2), matmul.epilogue,
        [&](const KernelViews& views) { return matmul_kernel(matmul, views, is_wide, packed, hardware_); });
  }

  View settled_result(const Layer& layer) {
    View view = placement.home_or_new(layer.output);
    placement.settle(layer.output, view);
    return view;
  }

  // Element-wise work takes a vector a cycle only if all its tensors lie the same way.
  View read_along(ValueId value, int axis, const View& output) {
    constexpr int64_t shortest_turned = 4;
    const View view = placement.read(value, axis);
    const int wanted = output.contiguous_axis(), given = view.contiguous_axis();
    const bool turns = has_row_operations && wanted >= 0 && given >= 0 &&
                       std::abs(view.strides[wanted]) > 1 &&
                       std::min(view.shape[wanted], view.shape[given]) >= shortest_turned;
    return turns ? read_contiguous(value, wanted) : view;
  }

  void assign(const IntegerSum& sum, const Layer& layer) {
    const int axis = placement.innermost(layer.output);
    const Shape& shape = graph_.values[layer.output].shape;
    const Reduce* reduce = fusable_selection(layer.output);
    if (reduce && sum.axes.empty() && sum.weight_shift == 0 && sum.epilogue.mix == Mix::none &&
        sum.epilogue.channels.size() == 1 && graph_.values[layer.inputs[0]].shape == shape &&
        shape[reduce->axes[0]] <= longest_selection(*reduce, hardware_)) {
      const View input = placement.read(layer.inputs[0], axis);
      return write_selection(
          *this, {*reduce, input, settled_result(take_in_reader(layer)), layer.output, &sum.epilogue},
          hardware_, optimisations_);
    }
    const View output = settled_result(layer);
    KernelViews views{
        sum.axes.empty() ? read_along(layer.inputs[0], axis, output) : placement.read(layer.inputs[0], axis),
        std::nullopt, output};
    if (sum.epilogue.mix != Mix::none) views.operand = read_along(layer.inputs.back(), axis, output);
    add_with_epilogue(layer.output, views, sum.epilogue,
                      [&](const KernelViews& own) { return sum_kernel(sum, own, lanes); });
  }

  void assign(const IntegerMaxPool& pool, const Layer& layer) {
    View input = placement.read(layer.inputs[0]);
    const View output = settled_result(layer);
    Window window = pool.window;
    const int64_t at_once = output.shape[2] * window.kernel[0] * window.kernel[1];
    const int64_t in_turn = input.shape[2] * window.kernel[1] + output.shape[2] * window.kernel[0];
    if (optimisations_.split_pools && 4 * in_turn < 3 * at_once) {
      Window along_rows;
      for (const auto field :
           {&Window::kernel, &Window::stride, &Window::dilation, &Window::pad_begin, &Window::pad_end}) {
        std::swap((along_rows.*field)[1], (window.*field)[1]);
      }
      const View rows =
          placement.new_view(layer.output, {input.shape[0], input.shape[1], input.shape[2], output.shape[3]},
                             placement.innermost(layer.output));
      add(pool_kernel(along_rows, pool.pad_code, {input, std::nullopt, rows}, hardware_.lanes));
      input = rows;
    }
    add(pool_kernel(window, pool.pad_code, {input, std::nullopt, output}, hardware_.lanes));
  }

  void assign(const Reduce& reduce, const Layer& layer) {
    const View input = placement.read(layer.inputs[0]);
    write_selection(*this, {reduce, input, settled_result(layer), layer.inputs[0]}, hardware_,
                    optimisations_);
  }

  void assign(const Reshape& reshape, const Layer& layer) {
    const View input = placement.read(layer.inputs[0]);
    std::optional<View> made = reshaped(input, reshape.shape);
    if (!made) {
      // Row-major always takes both shapes; the layout that consumers want usually does.
      made = placement.home_or_new(layer.output);
      if (!reshaped(*made, input.shape)) made = placement.new_view(layer.output, -1);
      copy(input, reshaped(*made, input.shape).value());
    }
    placement.settle(layer.output, *made);
  }

  void assign(const Transpose& transpose, const Layer& layer) {
    placement.settle(layer.output, transposed(placement.read(layer.inputs[0]), transpose.permutation));
  }

  void assign(const Slice& slice, const Layer& layer) {
    placement.settle(layer.output, sliced(placement.read(layer.inputs[0]), slice));
  }

  void assign(const Expand& expand, const Layer& layer) {
    placement.settle(layer.output, expanded(placement.read(layer.inputs[0]), expand.shape));
  }

  void assign(const Concat& concat, const Layer& layer) {
    const View whole = settled_result(layer);
    std::vector<View> parts;
    for (const ValueId part : placement.concat_parts(layer))
      parts.push_back(placement.read(part, placement.innermost(layer.output)));
    if (auto gathering =
            optimisations_.array_shuffles ? gathering_kernel(parts, whole, concat.axis, lanes) : std::nullopt)
      return add(std::move(*gathering));
    int64_t start = 0;
    for (const View& view : parts) {
      copy(view, narrowed(whole, concat.axis, start, view.shape[concat.axis]));
      start += view.shape[concat.axis];
    }
  }

  const IntegerGraph& graph_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  std::vector<int> uses_;
  std::vector<const Layer*> consumers_;
  std::vector<std::vector<const Layer*>> readers_;
  std::map<std::pair<ValueId, bool>, int> packed_;  // Buffers of weights, by the value and a wide input.
  std::vector<const Layer*> fused_;                 // Already run by their producer.
};

}  // namespace

KernelGraph assign_kernels(const IntegerGraph& graph, const Hardware& hardware,
                           const Optimisations& optimisations) {
  return Assigner(graph, hardware, optimisations).run();
}

// Only a selection is cut up, or fused, by what the RAMs hold.
bool kernels_depend_on_rams(const IntegerGraph& graph) {
  return std::ranges::any_of(graph.layers,
                             [](const Layer& layer) { return std::holds_alternative<Reduce>(layer.op); });
}

}  // namespace nngen
