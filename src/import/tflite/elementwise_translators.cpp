// Arithmetic, activations, comparisons and reductions.
#include <algorithm>
#include <cmath>

#include "import/tflite/constants.h"
#include "import/tflite/operation.h"

namespace nngen::tflite_import {
namespace {

template <typename Options>
Translator activated(const char* type) {
  return [type](Operation& op) -> Names {
    return {op.activate(op.node(type, op.all_values()), op.options<Options>().activation())};
  };
}

Translator clipped(float low, float high) {
  return [=](Operation& op) { return Names{op.writer.clip(op.values(0), low, high)}; };
}

std::string cast(Operation& op, const std::string& x, format::Type to) {
  if (to == format::Type::BOOL) return op.node("Cast", {x}, {{"to", onnx_import::boolean_data_type}});
  const auto type = element_type(to);
  if (!type || to == format::Type::INT4)
    throw UnsupportedUse{fmt::format("the element type number {}", static_cast<int>(to))};
  return op.node("CastLike", {x, op.writer.constant(Operand::constant(IntegerTensor{{}, {0}}, *type))});
}

Names translate_cast(Operation& op) {
  if (op.type(0) == op.result_type()) return passing_codes(same_as("Identity"))(op);
  const std::string result = cast(op, op.stored(0), op.result_type());
  return {op.result_scales() ? op.result_from_numbers(cast(op, result, format::Type::FLOAT32)) : result};
}

Names translate_neg(Operation& op) { return {op.result_from_numbers(op.node("Neg", {op.numbers(0)}))}; }

// Of codes, or of float16 weights.
Names translate_dequantize(Operation& op) { return {cast(op, op.values(0), op.result_type())}; }

Names translate_leaky_relu(Operation& op) {
  return {op.node("LeakyRelu", op.all_values(), {{"alpha", op.options<format::LeakyRelu>().alpha()}})};
}

Names translate_gelu(Operation& op) {
  const bool approximate = op.options<format::Gelu>().approximate();
  return {op.node("Gelu", op.all_values(), {{"approximate", approximate ? "tanh" : "none"}})};
}

Names translate_rsqrt(Operation& op) { return {op.node("Pow", {op.values(0), op.writer.scalar(-0.5F)})}; }

Names translate_square(Operation& op) { return {op.node("Mul", {op.values(0), op.values(0)})}; }

Names translate_squared_difference(Operation& op) {
  const std::string difference = op.node("Sub", op.all_values());
  return {op.node("Mul", {difference, difference})};
}

Names translate_floor_div(Operation& op) {
  const std::string a = op.numbers(0), b = op.numbers(1);
  if (op.type(0) == format::Type::FLOAT32 || op.scales(0))
    return {op.result_from_numbers(op.node("Floor", {op.node("Div", {a, b})}))};
  return {op.node("Div", {op.node("Sub", {a, op.node("Mod", {a, b})}), b})};
}

Names translate_floor_mod(Operation& op) {
  if (op.scales(0)) throw UnsupportedUse{"quantized operands"};
  return same_as("Mod")(op);
}

// Codes of one scale differ by whole steps. Counting those tells a tie exactly.
Translator comparison(const char* type) {
  return [type](Operation& op) -> Names {
    const auto a = op.scales(0), b = op.scales(1);
    if (!a || !b || a->scales.size() != 1 || a->scales != b->scales) return same_as(type)(op);
    const std::string zero = op.writer.constant(Operand::constant(IntegerTensor{{}, {0}}, ElementType::int8));
    const std::string steps = op.node(
        "QuantizeLinear", {op.node("Sub", op.all_values()), op.writer.scalar(a->scales.front()), zero});
    return {op.node(type, {steps, zero})};
  };
}

Names translate_not_equal(Operation& op) { return {op.node("Not", comparison("Equal")(op))}; }

Names translate_select_v2(Operation& op) {
  return {op.node("Where", {op.stored(0), op.values(1), op.values(2)})};
}

// A condition of one axis chooses along the first.
Names translate_select(Operation& op) {
  if (op.rank(0) != 1 || op.rank(1) <= 1) return translate_select_v2(op);
  Shape shape(op.rank(1), 1);
  shape.front() = -1;
  return {op.node("Where",
                  {op.node("Reshape", {op.stored(0), op.writer.list(shape)}), op.values(1), op.values(2)})};
}

Names translate_softmax(Operation& op) {
  const float beta = op.options<format::Softmax>().beta();
  const std::string shares =
      op.node("Softmax", {beta == 1 ? op.values(0) : op.node("Mul", {op.values(0), op.writer.scalar(beta)})});
  // The uint8 kernel writes 256ths whatever its result names. The others check.
  constexpr float steps = 256;
  if (op.result_type() != format::Type::UINT8 || op.result_scales() == CodeScales{{1 / steps}, {0}})
    return {shares};
  return {op.result_from_numbers(op.node("Mul", {shares, op.writer.scalar(steps)}))};
}

// A row of codes that is not all zero is at least one step long, which bounds the gain without calibration.
Names translate_l2_norm(Operation& op) {
  constexpr float least_float_norm = 1e-6F;
  const auto codes = op.scales(0);
  const float least = codes ? std::ranges::min(codes->scales) : least_float_norm;
  const std::string x = op.values(0), sum = op.node("ReduceSumSquare", {x, op.writer.list({-1})});
  const std::string gain =
      op.node("Pow", {op.writer.clip(sum, least * least, INFINITY), op.writer.scalar(-0.5F)});
  return {op.activate(op.node("Mul", {x, gain}), op.options<format::L2Norm>().activation())};
}

Translator reduction(const char* type) {
  return [type](Operation& op) -> Names {
    const int64_t keep = op.options<format::Reducer>().keep_dims();
    return {op.node(type, {op.values(0), op.stored(1)}, {{"keepdims", keep}, {"noop_with_empty_axes", 1}})};
  };
}

Translator index_of(const char* type) {
  return [type](Operation& op) -> Names {
    return {cast(op, op.node(type, {op.values(0)}, {{"axis", op.integer(1)}, {"keepdims", 0}}),
                 op.result_type())};
  };
}

}  // namespace

Translators elementwise_translators() {
  return {
      {"ABS", same_as("Abs")},
      {"ADD", activated<format::Add>("Add")},
      {"ADD_N", same_as("Sum")},
      {"ARG_MAX", index_of("ArgMax")},
      {"ARG_MIN", index_of("ArgMin")},
      {"CAST", translate_cast},
      {"CEIL", same_as("Ceil")},
      {"COS", same_as("Cos")},
      {"DENSIFY", same_as("Identity")},
      {"DEQUANTIZE", translate_dequantize},
      {"DIV", activated<format::Div>("Div")},
      {"ELU", same_as("Elu")},
      {"EQUAL", comparison("Equal")},
      {"EXP", same_as("Exp")},
      {"FLOOR", same_as("Floor")},
      {"FLOOR_DIV", translate_floor_div},
      {"FLOOR_MOD", translate_floor_mod},
      {"GELU", translate_gelu},
      {"GREATER", comparison("Greater")},
      {"GREATER_EQUAL", comparison("GreaterOrEqual")},
      {"HARD_SWISH", same_as("HardSwish")},
      {"L2_NORMALIZATION", translate_l2_norm},
      {"LEAKY_RELU", translate_leaky_relu},
      {"LESS", comparison("Less")},
      {"LESS_EQUAL", comparison("LessOrEqual")},
      {"LOG", same_as("Log")},
      {"LOGICAL_AND", same_as("And")},
      {"LOGICAL_NOT", same_as("Not")},
      {"LOGICAL_OR", same_as("Or")},
      {"LOGISTIC", same_as("Sigmoid")},
      {"LOG_SOFTMAX", same_as("LogSoftmax")},
      {"MAXIMUM", passing_codes(same_as("Max"))},
      {"MEAN", reduction("ReduceMean")},
      {"MINIMUM", passing_codes(same_as("Min"))},
      {"MUL", activated<format::Mul>("Mul")},
      {"NEG", translate_neg},
      {"NOT_EQUAL", translate_not_equal},
      {"POW", same_as("Pow")},
      {"PRELU", same_as("PRelu")},
      {"QUANTIZE", same_as("Identity")},
      {"REDUCE_MAX", passing_codes(reduction("ReduceMax"))},
      {"REDUCE_MIN", passing_codes(reduction("ReduceMin"))},
      {"REDUCE_PROD", reduction("ReduceProd")},
      {"RELU", same_as("Relu")},
      {"RELU6", clipped(0, 6)},
      {"RELU_0_TO_1", clipped(0, 1)},
      {"RELU_N1_TO_1", clipped(-1, 1)},
      {"ROUND", same_as("Round")},
      {"RSQRT", translate_rsqrt},
      {"SELECT", passing_codes(translate_select)},
      {"SELECT_V2", passing_codes(translate_select_v2)},
      {"SIGN", same_as("Sign")},
      {"SIN", same_as("Sin")},
      {"SOFTMAX", translate_softmax},
      {"SQRT", same_as("Sqrt")},
      {"SQUARE", translate_square},
      {"SQUARED_DIFFERENCE", translate_squared_difference},
      {"SUB", activated<format::Sub>("Sub")},
      {"SUM", reduction("ReduceSum")},
      {"TANH", same_as("Tanh")},
      {"custom FlexErf", same_as("Erf")},
  };
}

}  // namespace nngen::tflite_import
