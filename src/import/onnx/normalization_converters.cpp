#include "graph/shape_rules.h"
#include "import/normalization.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

float read_epsilon(Call& call) { return call.real("epsilon", 1e-5F); }

std::vector<int> axes_from(const Operand& x, int64_t first) {
  std::vector<int> axes;
  for (int axis = x.axis(first); axis < x.rank(); ++axis) axes.push_back(axis);
  return axes;
}

Results convert_batch_norm(Call& call) {
  if (call.flag("training_mode") || (call.opset < 14 && call.output_count() > 1)) {
    refuse("it is in training mode; export the model for inference");
  }
  call.real("momentum", 0);  // It has no effect outside training.
  const Operand& x = call.input(0);
  Shape shape(x.rank(), 1);
  const int last = call.flag("spatial", true) ? x.axis(1) : x.rank() - 1;
  for (int axis = 1; axis <= last; ++axis) shape[axis] = x.shape[axis];
  const auto parameter = [&](size_t index) { return call.builder.reshape(call.input(index), shape); };
  return {batch_norm(call.builder, x,
                     {parameter(1), parameter(2), parameter(3), parameter(4), read_epsilon(call)})};
}

// Inputs 1 and 2 hold a scale and a bias for each position along axis 1.
Operand scale_channels(Call& call, const Operand& x) {
  Shape shape(x.rank(), 1);
  shape[1] = x.shape[1];
  GraphBuilder& builder = call.builder;
  return builder.add(builder.multiply(x, builder.reshape(call.input(1), shape)),
                     builder.reshape(call.input(2), shape));
}

Results convert_instance_norm(Call& call) {
  const Operand& x = call.input(0);
  return {scale_channels(call, standardize(call.builder, x, axes_from(x, 2), read_epsilon(call)).values)};
}

Results convert_group_norm(Call& call) {
  call.accept_stash_type();
  GraphBuilder& builder = call.builder;
  const Operand& x = call.input(0);
  const int64_t channels = x.shape[x.axis(1)], groups = call.required<int64_t>("num_groups");
  if (groups < 1 || channels % groups != 0) refuse("{} channels do not make {} groups", channels, groups);
  Shape shape = x.shape;
  shape[1] = channels / groups;
  shape.insert(shape.begin() + 1, groups);
  const Operand grouped = builder.reshape(x, shape);
  const Operand result = standardize(builder, grouped, axes_from(grouped, 2), read_epsilon(call)).values;
  if (call.opset < 21) return {builder.reshape(scale_channels(call, result), x.shape)};
  return {scale_channels(call, builder.reshape(result, x.shape))};
}

Results convert_layer_norm(Call& call) {
  call.accept_stash_type();
  const Operand& x = call.input(0);
  const auto [values, mean, inverse_deviation] =
      standardize(call.builder, x, axes_from(x, call.integer("axis", -1)), read_epsilon(call));
  const Operand scaled = call.builder.multiply(values, call.input(1));
  const Operand* bias = call.optional_input(2);
  return {bias ? call.builder.add(scaled, *bias) : scaled, mean, inverse_deviation};
}

Results convert_rms_norm(Call& call) {
  call.accept_stash_type();
  const Operand& x = call.input(0);
  const Operand gain =
      inverse_rms(call.builder, x, axes_from(x, call.integer("axis", -1)), read_epsilon(call));
  return {call.builder.multiply(call.builder.multiply(x, gain), call.input(1))};
}

Results convert_lp_norm(Call& call) {
  const int64_t order = call.integer("p", 2);
  if (order != 1 && order != 2) refuse("the attribute p = {} is not supported", order);
  return {unit_norm(call.builder, call.input(0), call.input(0).axis(call.integer("axis", -1)), order)};
}

Results convert_local_response_norm(Call& call) {
  const auto size = call.required<int64_t>("size");
  check_tensor_shape({size});
  return {
      local_response_norm(call.builder, call.input(0),
                          {size, call.real("alpha", 1e-4F), call.real("beta", 0.75F), call.real("bias", 1)})};
}

}  // namespace

Converters normalization_converters() {
  return {
      {"BatchNormalization", convert_batch_norm},       {"GroupNormalization", convert_group_norm},
      {"InstanceNormalization", convert_instance_norm}, {"LRN", convert_local_response_norm},
      {"LayerNormalization", convert_layer_norm},       {"LpNormalization", convert_lp_norm},
      {"RMSNormalization", convert_rms_norm},
  };
}

}  // namespace nngen::onnx_import
