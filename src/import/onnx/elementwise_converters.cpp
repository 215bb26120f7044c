#include <algorithm>
#include <cmath>
#include <numbers>

#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

using Function = Unary::Kind;

Operand call_function(Call& call, const Operand& x, Function kind, float alpha = 0, float beta = 0) {
  return call.builder.apply(Unary{kind, alpha, beta}, {x});
}

template <Function kind>
Results convert_function(Call& call) {
  return {call_function(call, call.input(0), kind)};
}

// Joins any number of inputs, from the left.
template <Binary::Kind kind>
Results convert_variadic(Call& call) {
  const std::vector<Operand> inputs = call.all_inputs();
  Operand result = inputs.front();
  for (size_t i = 1; i < inputs.size(); ++i) result = call.builder.binary(kind, result, inputs[i]);
  return {result};
}

template <Binary::Kind kind>
Results convert_binary(Call& call) {
  return {call.builder.binary(kind, call.input(0), call.input(1))};
}

Results convert_mean(Call& call) {
  const Operand sum = convert_variadic<Binary::Kind::add>(call).front();
  return {call.builder.multiply(sum, Operand::scalar(1.0F / call.all_inputs().size()))};
}

Results convert_neg(Call& call) {
  return {
      call.builder.multiply(call.input(0), Operand::constant(IntegerTensor{{}, {-1}}, call.input(0).type))};
}

Results convert_relu(Call& call) { return {call_function(call, call.input(0), Function::clip, 0, INFINITY)}; }

Results convert_clip(Call& call) {
  return {call_function(call, call.input(0), Function::clip, call.scalar("min", 1, -INFINITY),
                        call.scalar("max", 2, INFINITY))};
}

Results convert_leaky_relu(Call& call) {
  return {call_function(call, call.input(0), Function::leaky_relu, call.real("alpha", 0.01F))};
}

Results convert_prelu(Call& call) {
  const Operand &x = call.input(0), &slope = call.input(1);
  if (slope.is_constant() && element_count(slope.shape) == 1) {
    return {call_function(call, x, Function::leaky_relu, slope.as_reals()->data.front())};
  }
  if (call.opset < 7) refuse("a slope for each channel needs opset 7 or later");
  const Operand below = call.builder.multiply(call_function(call, x, Function::clip, -INFINITY, 0), slope);
  return {call.builder.add(call_function(call, x, Function::clip, 0, INFINITY), below)};
}

Results convert_elu(Call& call) {
  return {call_function(call, call.input(0), Function::elu, call.real("alpha", 1))};
}

Results convert_hard_sigmoid(Call& call) {
  return {call_function(call, call.input(0), Function::hard_sigmoid, call.real("alpha", 0.2F),
                        call.real("beta", 0.5F))};
}

Results convert_hard_swish(Call& call) {
  const Operand& x = call.input(0);
  return {call.builder.multiply(x, call_function(call, x, Function::hard_sigmoid, 1.0F / 6, 0.5F))};
}

Results convert_mish(Call& call) {
  const Operand& x = call.input(0);
  return {call.builder.multiply(
      x, call_function(call, call_function(call, x, Function::softplus), Function::tanh))};
}

Results convert_gelu(Call& call) {
  GraphBuilder& builder = call.builder;
  const auto scaled = [&](const Operand& x, double factor) {
    return builder.multiply(x, Operand::scalar(factor));
  };
  const Operand& x = call.input(0);
  Operand step;  // Rises from -1 to 1.
  if (call.choice<bool>("approximate", {{"none", false}, {"tanh", true}})) {
    const Operand cubic = builder.add(x, scaled(call_function(call, x, Function::power, 3), 0.044715));
    step = call_function(call, scaled(cubic, std::sqrt(2 / std::numbers::pi)), Function::tanh);
  } else {
    step = call_function(call, scaled(x, 1 / std::numbers::sqrt2), Function::erf);
  }
  return {builder.multiply(x, scaled(builder.add(step, Operand::scalar(1)), 0.5))};
}

Results convert_pow(Call& call) {
  const Operand& exponent = call.input(1);
  if (element_count(exponent.shape) != 1) refuse("the exponent must be a single constant");
  const Operand x = call.builder.with_rank(call.input(0), std::max(call.input(0).rank(), exponent.rank()));
  return {call_function(call, x, Function::power, exponent.as_reals()->data.front())};
}

Results convert_identity(Call& call) { return {call.input(0)}; }

Results convert_dropout(Call& call) {
  if (call.scalar("training_mode", 2, 0) != 0)
    refuse("it is in training mode; export the model for inference");
  // These have no effect outside training.
  call.scalar("ratio", 1, 0);
  call.integer("seed", 0);
  return {call.input(0)};
}

}  // namespace

Converters elementwise_converters() {
  return {
      {"Abs", convert_function<Function::abs>},
      {"Add", convert_binary<Binary::Kind::add>},
      {"Ceil", convert_function<Function::ceil>},
      {"Clip", convert_clip},
      {"Div", convert_binary<Binary::Kind::divide>},
      {"Dropout", convert_dropout},
      {"Elu", convert_elu},
      {"Erf", convert_function<Function::erf>},
      {"Exp", convert_function<Function::exp>},
      {"Floor", convert_function<Function::floor>},
      {"Gelu", convert_gelu},
      {"HardSigmoid", convert_hard_sigmoid},
      {"HardSwish", convert_hard_swish},
      {"Identity", convert_identity},
      {"LeakyRelu", convert_leaky_relu},
      {"Log", convert_function<Function::log>},
      {"Max", convert_variadic<Binary::Kind::max>},
      {"Mean", convert_mean},
      {"Min", convert_variadic<Binary::Kind::min>},
      {"Mish", convert_mish},
      {"Mul", convert_binary<Binary::Kind::multiply>},
      {"Neg", convert_neg},
      {"PRelu", convert_prelu},
      {"Pow", convert_pow},
      {"Reciprocal", convert_function<Function::reciprocal>},
      {"Relu", convert_relu},
      {"Sigmoid", convert_function<Function::sigmoid>},
      {"Softplus", convert_function<Function::softplus>},
      {"Sqrt", convert_function<Function::sqrt>},
      {"Sub", convert_binary<Binary::Kind::subtract>},
      {"Sum", convert_variadic<Binary::Kind::add>},
      {"Tanh", convert_function<Function::tanh>},
  };
}

}  // namespace nngen::onnx_import
