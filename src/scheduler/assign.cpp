#include "scheduler/assign.h"

#include <algorithm>

#include "base/error.h"
#include "base/integers.h"
#include "scheduler/dense_kernels.h"
#include "scheduler/placement.h"

namespace nngen {
namespace {

class Assigner {
 public:
  Assigner(const IntegerGraph& graph, const Hardware& hardware, const Optimisations& optimisations)
      : graph_(graph),
        hardware_(hardware),
        optimisations_(optimisations),
        placement_(graph, optimisations.concat_in_place, result_),
        uses_(graph.values.size()),
        consumers_(graph.values.size()) {
    for (const Layer& layer : graph.layers) {
      for (const ValueId input : layer.inputs) {
        ++uses_[input];
        consumers_[input] = &layer;
      }
    }
    for (const IntegerPort& output : graph.outputs) ++uses_[output.value];
    result_.parameters_register = hardware.parameters_register();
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
        result_.calls.push_back({graph_.calls[stage], static_cast<int>(result_.kernels.size()) - 1});
    }
    return std::move(result_);
  }

 private:
  void assign_layer(const Layer& layer) {
    if (std::erase(fused_, &layer) > 0) return;
    name_ = graph_.values[layer.output].name;
    sources_ = layer.sources;
    layer_ = static_cast<int>(&layer - graph_.layers.data());
    const size_t kernels = result_.kernels.size(), pools = fused_.size();
    std::visit([&](const auto& op) { assign(op, layer); }, layer.op);
    const ValueId result = (fused_.size() > pools ? *fused_.back() : layer).output;
    if (result_.kernels.size() > kernels) note_completed(result, placement_.read(result));
  }

  void complete_output(size_t index) {
    name_ = graph_.outputs[index].name;
    sources_.clear();
    layer_ = -1;
    const size_t kernels = result_.kernels.size();
    copy(placement_.read(graph_.outputs[index].value), result_.outputs[index]);
    if (result_.kernels.size() > kernels) note_completed(graph_.outputs[index].value, result_.outputs[index]);
  }

  void add(Kernel kernel) {
    kernel.name = name_;
    kernel.sources = sources_;
    kernel.graph_layer = layer_;
    result_.kernels.push_back(std::move(kernel));
  }

  void note_completed(ValueId value, const View& view) {
    result_.kernels.back().completed_value = value;
    result_.kernels.back().completed = view;
  }

  void copy(const View& from, const View& to) {
    if (from != to) add(copy_kernel(from, to, hardware_.lanes));
  }

  View read_contiguous(ValueId value, int axis) {
    View view = placement_.read(value, axis);
    if (view.is_contiguous_along(axis)) return view;
    View turned = placement_.new_view(value, axis);
    copy(view, turned);
    placement_.settle(value, turned);
    return turned;
  }

  KernelViews dense_views(const Layer& layer, const Epilogue& epilogue, ValueId result, int axis) {
    KernelViews views{read_contiguous(layer.inputs[0], axis)};
    if (epilogue.mix != Mix::none) views.operand = read_contiguous(layer.inputs.back(), axis);
    const std::optional<View>& home = placement_.home(result);
    views.output = home && home->is_contiguous_along(axis) ? *home : placement_.new_view(result, axis);
    placement_.settle(result, views.output);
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

  void assign(const IntegerConv& conv, const Layer& layer) {
    const Layer* pool = fusable_pool(layer.output);
    Window::Pair pool_size{1, 1};
    if (pool != nullptr) {
      pool_size = std::get<IntegerMaxPool>(pool->op).window.kernel;
      sources_.insert(sources_.end(), pool->sources.begin(), pool->sources.end());
      fused_.push_back(pool);
    }
    const KernelViews views = dense_views(layer, conv.epilogue, (pool != nullptr ? *pool : layer).output, 1);
    add(conv_kernel(conv, views, graph_.values[layer.inputs[0]].quantization.zero_point, pool_size,
                    optimisations_.fold_kernel_rows ? hardware_.lanes : 0));
  }

  void assign(const IntegerMatMul& matmul, const Layer& layer) {
    const View matrix = placement_.read(layer.inputs[1], 2);
    const int packed =
        placement_.new_view(layer.inputs[1], {packed_matrix_bytes(matrix.shape, hardware_)}, 0).buffer;
    result_.buffers[packed].holds_weights = true;
    for (const auto& [from, to] : packing_copies(matrix, packed, hardware_)) copy(from, to);
    const KernelViews views = dense_views(layer, matmul.epilogue, layer.output, 2);
    add(matmul_kernel(matmul, views, graph_.values[layer.inputs[0]].bits == 16, packed, hardware_));
  }

  View settled_result(const Layer& layer) {
    View view = placement_.home_or_new(layer.output);
    placement_.settle(layer.output, view);
    return view;
  }

  void assign(const IntegerSum& sum, const Layer& layer) {
    const int axis = placement_.innermost(layer.output);
    KernelViews views{placement_.read(layer.inputs[0], axis), std::nullopt, settled_result(layer)};
    if (sum.epilogue.mix != Mix::none) views.operand = placement_.read(layer.inputs.back(), axis);
    add(sum_kernel(sum, views, hardware_.lanes));
  }

  void assign(const IntegerMaxPool& pool, const Layer& layer) {
    View input = placement_.read(layer.inputs[0]);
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
          placement_.new_view(layer.output, {input.shape[0], input.shape[1], input.shape[2], output.shape[3]},
                              placement_.innermost(layer.output));
      add(pool_kernel(along_rows, pool.pad_code, {input, std::nullopt, rows}, hardware_.lanes));
      input = rows;
    }
    add(pool_kernel(window, pool.pad_code, {input, std::nullopt, output}, hardware_.lanes));
  }

  // Lanes cannot be compared with one another, so a contiguous axis is first cut into rows that can.
  View selected_across_lanes(const Reduce& reduce, int axis, const View& input, ValueId like,
                             int64_t longest) {
    const int64_t size = input.shape[axis];
    int64_t row = hardware_.lanes;
    while (size % row != 0 || row * row > size) --row;
    if (input.strides[axis] != 1 || row < 3 || size / row > longest) return input;
    Shape shape = input.shape;
    shape[axis] = row;
    View best = placement_.new_view(like, shape, axis);
    shape.insert(shape.begin() + axis, size / row);
    const View rows = reshaped(input, shape).value();
    shape[axis] = 1;
    add(select_kernel(reduce, axis, longest, {rows, std::nullopt, reshaped(best, shape).value()},
                      hardware_.lanes));
    return best;
  }

  // One axis at a time, and a long axis in stages: a selection cannot span two tiles.
  void assign(const Reduce& reduce, const Layer& layer) {
    constexpr int64_t longest_indexed = INT16_MAX + 1;
    const bool gives_index = reduce.kind == Reduce::Kind::arg_max || reduce.kind == Reduce::Kind::arg_min;
    const int64_t longest =
        gives_index ? longest_indexed : std::clamp<int64_t>(hardware_.activation_bytes() / 256, 2, 4096);
    View input = placement_.read(layer.inputs[0]);
    const View output = settled_result(layer);
    for (const int axis : reduce.axes) {
      if (gives_index && input.shape[axis] > longest) {
        refuse(
            "'{}' takes an index along {} elements, and the limit is {}; cut the model before it with "
            "`outputs`",
            name_, input.shape[axis], longest);
      }
      if (!gives_index && optimisations_.split_pools)
        input = selected_across_lanes(reduce, axis, input, layer.output, longest);
      do {
        Shape shape = input.shape;
        shape[axis] = ceil_div(shape[axis], longest);
        const bool is_last = axis == reduce.axes.back() && shape[axis] == 1;
        const View stage =
            is_last ? output
                    : placement_.new_view(layer.output, shape, placement_.innermost(layer.inputs[0]));
        add(select_kernel(reduce, axis, longest, {input, std::nullopt, stage}, hardware_.lanes));
        input = stage;
      } while (input.shape[axis] > 1);
    }
    copy(input, output);
  }

  void assign(const Reshape& reshape, const Layer& layer) {
    const View input = placement_.read(layer.inputs[0]);
    std::optional<View> result = reshaped(input, reshape.shape);
    if (!result) {
      // Row-major always takes both shapes; the layout that consumers want usually does.
      result = placement_.home_or_new(layer.output);
      if (!reshaped(*result, input.shape)) result = placement_.new_view(layer.output, -1);
      copy(input, reshaped(*result, input.shape).value());
    }
    placement_.settle(layer.output, *result);
  }

  void assign(const Transpose& transpose, const Layer& layer) {
    placement_.settle(layer.output, transposed(placement_.read(layer.inputs[0]), transpose.permutation));
  }

  void assign(const Slice& slice, const Layer& layer) {
    placement_.settle(layer.output, sliced(placement_.read(layer.inputs[0]), slice));
  }

  void assign(const Expand& expand, const Layer& layer) {
    placement_.settle(layer.output, expanded(placement_.read(layer.inputs[0]), expand.shape));
  }

  void assign(const Concat& concat, const Layer& layer) {
    const View whole = settled_result(layer);
    int64_t start = 0;
    for (const ValueId part : placement_.concat_parts(layer)) {
      const View view = placement_.read(part, placement_.innermost(layer.output));
      copy(view, narrowed(whole, concat.axis, start, view.shape[concat.axis]));
      start += view.shape[concat.axis];
    }
  }

  const IntegerGraph& graph_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  KernelGraph result_;
  Placement placement_;
  std::vector<int> uses_;
  std::vector<const Layer*> consumers_;
  std::vector<const Layer*> fused_;  // Already run by their producer.
  int layer_ = -1;
  std::string name_;
  std::vector<std::string> sources_;
};

}  // namespace

KernelGraph assign_kernels(const IntegerGraph& graph, const Hardware& hardware,
                           const Optimisations& optimisations) {
  return Assigner(graph, hardware, optimisations).run();
}

}  // namespace nngen
