#include "import/onnx/call.h"

#include <algorithm>

namespace nngen::onnx_import {

const Operand* Call::optional_input(size_t index) {
  const Operand* operand = index < inputs_.size() ? inputs_[index] : nullptr;
  // This pays for whatever a converter does in a few passes over its constants.
  if (read_inputs_.insert(index).second && operand && operand->is_constant())
    builder.budget.spend_on(operand->shape);
  return operand;
}

const Operand& Call::input(size_t index) {
  const Operand* operand = optional_input(index);
  if (!operand) refuse("input {} is missing", index);
  return *operand;
}

std::vector<Operand> Call::all_inputs() {
  std::vector<Operand> operands{input(0)};
  for (size_t index = 1; index < inputs_.size(); ++index) operands.push_back(input(index));
  return operands;
}

const Attribute* Call::find_attribute(const std::string& name) {
  const auto found = node_.attributes.find(name);
  if (found == node_.attributes.end()) return nullptr;
  if (const auto* unreadable = std::get_if<Unreadable>(&found->second)) {
    refuse("the attribute '{}': {}", name, unreadable->reason);
  }
  read_attributes_.insert(name);
  return &found->second;
}

std::optional<Shape> Call::optional_list(const std::string& name, size_t index) {
  if (const Operand* operand = optional_input(index)) return operand->as_integers().data;
  return attribute<Shape>(name);
}

Shape Call::list(const std::string& name, size_t index) {
  const auto values = optional_list(name, index);
  if (!values) refuse("'{}' is missing", name);
  return *values;
}

float Call::scalar(const std::string& name, size_t index, float fallback) {
  const Operand* operand = optional_input(index);
  if (!operand) return real(name, fallback);
  if (element_count(operand->shape) != 1) refuse("'{}' must be a single value", name);
  return operand->as_reals()->data.front();
}

void Call::accept_stash_type() {
  constexpr int64_t float32 = 1, float16 = 10, bfloat16 = 16;  // TensorProto.DataType
  const int64_t type = integer("stash_type", float32);
  if (type != float32 && type != float16 && type != bfloat16)
    refuse("the attribute stash_type = {} is not supported", type);
}

Operand Call::delegate(const std::string& type, const std::vector<Operand>& operands) {
  std::vector<const Operand*> inputs;
  inputs.reserve(operands.size());
  for (const Operand& operand : operands) inputs.push_back(&operand);
  Call inner(builder, opset, node_, inputs);
  Operand result = converter_for(type)(inner).front();
  read_attributes_.merge(inner.read_attributes_);
  return result;
}

void Call::refuse_unread() const {
  for (const auto& [name, value] : node_.attributes) {
    if (!read_attributes_.contains(name)) refuse("the attribute '{}' is not supported", name);
  }
  for (size_t index = 0; index < inputs_.size(); ++index) {
    if (inputs_[index] && !read_inputs_.contains(index)) refuse("input {} is not supported", index);
  }
}

std::vector<int> resolve_axes(const Shape& indices, int rank) {
  std::vector<int> axes;
  for (const int64_t index : indices) {
    const int axis = resolve_axis(index, rank);
    if (std::ranges::count(axes, axis) > 0) refuse("axis {} is named twice", axis);
    axes.push_back(axis);
  }
  return axes;
}

Shape all_axes(int rank) {
  Shape axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

const Converters& all_converters() {
  static const Converters table = [] {
    Converters all;
    for (const auto family :
         {attention_converters, cast_converters, constant_converters, control_converters, einsum_converters,
          elementwise_converters, indexing_converters, neural_converters, logic_converters,
          normalization_converters, quantized_converters, recurrent_converters, reduce_converters,
          resize_converters, shape_converters}) {
      all.merge(family());
    }
    return all;
  }();
  return table;
}

const Converter& converter_for(const std::string& type) {
  const auto found = all_converters().find(type);
  if (found == all_converters().end()) refuse("the operator is not supported");
  return found->second;
}

}  // namespace nngen::onnx_import
