#include "scheduler/placement.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>

#include "scheduler/innermost.h"

namespace nngen {

Placement::Placement(const IntegerGraph& graph, bool concat_in_place, KernelGraph& kernels)
    : graph_(graph),
      kernels_(kernels),
      innermost_(choose_innermost_axes(graph)),
      producers_(graph.values.size()),
      views_(graph.values.size()),
      homes_(graph.values.size()) {
  for (const Layer& layer : graph.layers) producers_[layer.output] = &layer;
  for (int index = 0; index < graph.inputs.size(); ++index) {
    kernels.inputs.push_back(port_view(graph.inputs[index], Buffer::Kind::input, index));
    views_[graph.inputs[index].value] = kernels.inputs.back();
  }
  for (int index = 0; index < graph.outputs.size(); ++index) {
    kernels.outputs.push_back(port_view(graph.outputs[index], Buffer::Kind::output, index));
    homes_[graph.outputs[index].value] = kernels.outputs.back();
  }
  for (const Layer& layer : boost::adaptors::reverse(graph.layers)) pass_home_back(layer, concat_in_place);
}

View Placement::read(ValueId value, int axis) {
  const auto& constant = graph_.values[value].constant;
  if (!constant) return views_[value].value();
  View view = new_view(value, axis);
  Buffer& buffer = kernels_.buffers.back();
  buffer.kind = Buffer::Kind::constant;
  buffer.codes.resize(constant->data.size());
  const int64_t size = axis < 0 ? 1 : view.shape[axis];
  const int64_t inner = axis < 0 ? 1 : row_major_strides(view.shape)[axis];
  for (int64_t index = 0; index < buffer.elements; ++index) {
    const int64_t pixel = index / (inner * size) * inner + index % inner;
    buffer.codes[pixel * size + index / inner % size] = constant->data[index];
  }
  return view;
}

View Placement::new_view(ValueId like, const Shape& shape, int axis) {
  const IntegerValue& value = graph_.values[like];
  View view = dense_view(static_cast<int>(kernels_.buffers.size()), shape, axis);
  kernels_.buffers.push_back({.name = value.name,
                              .element_bytes = value.bits / 8,
                              .elements = element_count(shape),
                              .value = like,
                              .shape = shape,
                              .strides = view.strides});
  return view;
}

std::vector<ValueId> Placement::concat_parts(const Layer& concat) const {
  const int axis = std::get<Concat>(concat.op).axis;
  // The value that input `index` is cut from, if the cut is along the axis only and begins at `start`.
  const auto parent_of = [&](size_t index, int64_t start) -> ValueId {
    const Layer* producer = producers_[concat.inputs[index]];
    const auto* slice = producer != nullptr ? std::get_if<Slice>(&producer->op) : nullptr;
    if (slice == nullptr) return -1;
    Shape rest = graph_.values[producer->inputs[0]].shape;
    rest[axis] = slice->shape[axis];
    const bool plain = rest == slice->shape && std::ranges::count(slice->step, 1) == slice->step.size();
    return plain && slice->start[axis] == start ? producer->inputs[0] : -1;
  };
  std::vector<ValueId> parts;
  for (size_t first = 0; first < concat.inputs.size();) {
    const ValueId parent = parent_of(first, 0);
    size_t end = first;
    int64_t covered = 0;
    while (parent >= 0 && end < concat.inputs.size() && parent_of(end, covered) == parent) {
      covered += graph_.values[concat.inputs[end++]].shape[axis];
    }
    const bool whole = parent >= 0 && covered == graph_.values[parent].shape[axis];
    parts.push_back(whole ? parent : concat.inputs[first]);
    first = whole ? end : first + 1;
  }
  return parts;
}

View Placement::port_view(const IntegerPort& port, Buffer::Kind kind, int index) {
  View view = new_view(port.value, innermost_[port.value]);
  Buffer& buffer = kernels_.buffers.back();
  buffer.name = port.name;
  buffer.kind = kind;
  buffer.port = index;
  return view;
}

// A Reshape that merges a MatMul's matrices into its rows. Only if they are written so is it a view.
bool Placement::joins_heads(const Layer& layer) const {
  if (!std::holds_alternative<Reshape>(layer.op)) return false;
  const Layer* turn = producers_[layer.inputs[0]];
  if (!turn || !std::holds_alternative<Transpose>(turn->op)) return false;
  const Layer* source = producers_[turn->inputs[0]];
  if (source && std::holds_alternative<Reshape>(source->op)) source = producers_[source->inputs[0]];
  return source && std::holds_alternative<IntegerMatMul>(source->op);
}

void Placement::pass_home_back(const Layer& layer, bool concat_in_place) {
  const auto offer = [&](ValueId value, std::optional<View> view) {
    if (!homes_[value]) homes_[value] = std::move(view);
  };
  if (const auto* concat = std::get_if<Concat>(&layer.op); concat != nullptr && concat_in_place) {
    const View whole = home_or_new(layer.output);
    homes_[layer.output] = whole;
    int64_t start = 0;
    for (const ValueId part : concat_parts(layer)) {
      const int64_t size = graph_.values[part].shape[concat->axis];
      offer(part, narrowed(whole, concat->axis, start, size));
      start += size;
    }
  }
  if (!homes_[layer.output] && joins_heads(layer)) homes_[layer.output] = home_or_new(layer.output);
  const std::optional<View>& home = homes_[layer.output];
  if (!home) return;
  const ValueId source = layer.inputs[0];
  if (std::holds_alternative<Reshape>(layer.op)) offer(source, reshaped(*home, graph_.values[source].shape));
  if (const auto* transpose = std::get_if<Transpose>(&layer.op)) {
    std::vector<int> inverse(transpose->permutation.size());
    for (int axis = 0; axis < inverse.size(); ++axis) inverse[transpose->permutation[axis]] = axis;
    offer(source, transposed(*home, inverse));
  }
}

}  // namespace nngen
