#include <algorithm>
#include <cmath>
#include <numbers>

#include "graph/shape_rules.h"
#include "import/logic.h"
#include "import/onnx/call.h"
#include "ops/broadcast.h"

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

Results convert_abs(Call& call) {
  const Operand& x = call.input(0);
  if (!x.integers) return {call_function(call, x, Function::abs)};
  return {call.builder.binary(Binary::Kind::max, x, convert_neg(call).front())};
}

Operand clip_integers(Call& call) {
  Operand x = call.input(0);
  if (const Operand* low = call.optional_input(1)) x = call.builder.binary(Binary::Kind::max, x, *low);
  if (const Operand* high = call.optional_input(2)) x = call.builder.binary(Binary::Kind::min, x, *high);
  return x;
}

Results convert_clip(Call& call) {
  if (call.input(0).integers) return {clip_integers(call)};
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

Results convert_selu(Call& call) {
  const Operand elu = call_function(call, call.input(0), Function::elu, call.real("alpha", 1.67326319F));
  return {call.builder.multiply(elu, Operand::scalar(call.real("gamma", 1.05070102F)))};
}

Results convert_celu(Call& call) {
  const float alpha = call.real("alpha", 1);
  if (!(alpha > 0)) refuse("the attribute alpha = {} is not supported; it must be positive", alpha);
  const Operand scaled = call.builder.multiply(call.input(0), Operand::scalar(1 / alpha));
  return {call.builder.multiply(call_function(call, scaled, Function::elu, 1), Operand::scalar(alpha))};
}

Results convert_softsign(Call& call) {
  const Operand& x = call.input(0);
  const Operand divisor = call.builder.add(call_function(call, x, Function::abs), Operand::scalar(1));
  return {call.builder.multiply(x, call_function(call, divisor, Function::reciprocal))};
}

Results convert_swish(Call& call) {
  const Operand& x = call.input(0);
  const Operand scaled = call.builder.multiply(x, Operand::scalar(call.real("alpha", 1)));
  return {call.builder.multiply(x, call_function(call, scaled, Function::sigmoid))};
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
  Operand gate;  // Rises from -1 to 1.
  if (call.choice<bool>("approximate", {{"none", false}, {"tanh", true}})) {
    const Operand cubic = builder.add(x, scaled(call_function(call, x, Function::power, 3), 0.044715));
    gate = call_function(call, scaled(cubic, std::sqrt(2 / std::numbers::pi)), Function::tanh);
  } else {
    gate = call_function(call, scaled(x, 1 / std::numbers::sqrt2), Function::erf);
  }
  return {builder.multiply(x, scaled(builder.add(gate, Operand::scalar(1)), 0.5))};
}

Results convert_sign(Call& call) {
  const Operand &x = call.input(0), zero = Operand::constant(IntegerTensor{{}, {0}});
  const Operand positive = compare(call.builder, Relation::greater, x, zero);
  Operand sign =
      call.builder.binary(Binary::Kind::subtract, positive, compare(call.builder, Relation::less, x, zero));
  if (x.reals) return {Operand::constant(*sign.as_reals(), x.type)};
  sign.type = x.type;
  return {sign};
}

// `value` where the node's input compares with `level` in this way, and zero elsewhere.
Operand only_where(Call& call, Relation comparison, float level, const Operand& value) {
  return choose(call.builder, compare(call.builder, comparison, call.input(0), Operand::scalar(level)), value,
                Operand::scalar(0));
}

Results convert_thresholded_relu(Call& call) {
  return {only_where(call, Relation::greater, call.real("alpha", 1), call.input(0))};
}

Results convert_shrink(Call& call) {
  const float limit = call.real("lambd", 0.5F), bias = call.real("bias", 0);
  if (is_integer_type(call.input(0).type)) refuse("it is not supported on integers; cast them to float");
  if (!(limit >= 0)) refuse("the attribute lambd = {} is not supported; it must not be negative", limit);
  const auto moved = [&](float by) { return call.builder.add(call.input(0), Operand::scalar(by)); };
  const Operand below = only_where(call, Relation::less, -limit, moved(bias));
  return {call.builder.add(below, only_where(call, Relation::greater, limit, moved(-bias)))};
}

Operand power_of_constant(Call& call, const Operand& base, const Operand& exponent) {
  if (!std::ranges::all_of(base.reals->data, [](float value) { return value > 0; }))
    refuse("a computed exponent needs a base above zero");
  return call_function(call, call.builder.multiply(exponent, call_function(call, base, Function::log)),
                       Function::exp);
}

Results convert_pow(Call& call) {
  const int rank = std::max(call.input(0).rank(), call.input(1).rank());
  const Operand x = call.builder.with_rank(call.input(0), rank),
                exponent = call.builder.with_rank(call.input(1), rank);
  if (is_integer_type(x.type)) refuse("a power of integers is not supported; cast them to float");
  if (x.reals && !exponent.is_constant()) return {power_of_constant(call, x, exponent)};
  const auto exponents = exponent.as_reals();
  if (x.is_constant()) {
    call.builder.budget.spend_on_broadcast(x.shape, exponent.shape);
    const auto power = [](float base, float y) { return std::pow(base, y); };
    return {Operand::constant(broadcast_map(*x.reals, *exponents, power), x.type)};
  }
  check_tensor_shape(exponent.shape);
  if (std::ranges::adjacent_find(exponents->data, std::not_equal_to<>()) != exponents->data.end())
    refuse("the exponent must be the same for all elements");
  const Operand result = call_function(call, x, Function::power, exponents->data.front());
  return {call.builder.expand(result, broadcast_shape(x.shape, exponent.shape))};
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
      {"Abs", convert_abs},
      {"Add", convert_binary<Binary::Kind::add>},
      {"Ceil", convert_function<Function::ceil>},
      {"Celu", convert_celu},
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
      {"Round", convert_function<Function::round>},
      {"Selu", convert_selu},
      {"Shrink", convert_shrink},
      {"Sigmoid", convert_function<Function::sigmoid>},
      {"Sign", convert_sign},
      {"Softplus", convert_function<Function::softplus>},
      {"Softsign", convert_softsign},
      {"Sqrt", convert_function<Function::sqrt>},
      {"Sub", convert_binary<Binary::Kind::subtract>},
      {"Sum", convert_variadic<Binary::Kind::add>},
      {"Swish", convert_swish},
      {"Tanh", convert_function<Function::tanh>},
      {"ThresholdedRelu", convert_thresholded_relu},
  };
}

}  // namespace nngen::onnx_import
