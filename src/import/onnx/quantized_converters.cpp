// QuantizeLinear and DequantizeLinear, and the operators that stand for a float one between the two.
#include <algorithm>

#include "base/integers.h"
#include "graph/shape_rules.h"
#include "import/composites.h"
#include "import/gather.h"
#include "import/onnx/qonnx_converters.h"
#include "import/quantization.h"

namespace nngen::onnx_import {
namespace {

struct Spread {
  int64_t axis = 1, block = 0;
};

// A scale or zero point, shaped to broadcast with x.
Operand spread_over(GraphBuilder& builder, const Operand& values, const Operand& x, const Spread& spread) {
  if (element_count(values.shape) == 1) return builder.reshape(values, {});
  const int axis = x.axis(spread.axis);
  Shape shape(x.rank(), 1);
  if (spread.block > 0 && values.rank() == x.rank()) {
    shape[axis] = std::min(spread.block, x.shape[axis]);
    const Operand repeated = repeat_elements(builder, values, shape);
    if (repeated.shape[axis] >= x.shape[axis]) return builder.slice(repeated, axis, 0, x.shape[axis]);
  } else if (values.shape == Shape{x.shape[axis]}) {
    shape[axis] = x.shape[axis];
    return builder.reshape(values, shape);
  }
  refuse("scales or zero points of {} do not suit axis {} of {}", shape_text(values.shape), axis,
         shape_text(x.shape));
}

Operand zero_of(ElementType type) { return Operand::constant(IntegerTensor{{}, {0}}, type); }

// From the inputs `index` and the one after.
CodeMeaning read_meaning(Call& call, size_t index, const Operand& x, const std::string& tensor,
                         ElementType type, const Spread& spread = {}) {
  const Operand& scale = call.input(index);
  check_scales(scale, call.input_names()[index], tensor);
  const Operand* zero = call.optional_input(index + 1);
  if (zero) zero->as_integers();
  return {spread_over(call.builder, scale, x, spread),
          zero ? spread_over(call.builder, *zero, x, spread) : zero_of(type)};
}

// The input `index`, which its scale and zero point follow.
Operand real_input(Call& call, size_t index, const Spread& spread = {}) {
  const Operand& codes = call.input(index);
  return to_reals(call.builder, codes,
                  read_meaning(call, index + 1, codes, call.input_names()[index], codes.type, spread));
}

Results coded_result(Call& call, size_t scale_index, const Operand& reals, ElementType type,
                     const Spread& spread = {}) {
  return {to_codes(call.builder, reals,
                   read_meaning(call, scale_index, reals, call.output_name(), type, spread))};
}

Spread read_spread(Call& call) { return {call.integer("axis", 1), call.integer("block_size", 0)}; }

Results convert_quantize(Call& call) {
  call.flag("saturate");         // It concerns only 8-bit floats.
  call.integer("precision", 0);  // Of the division, which float32 meets.
  const int64_t asked = call.integer("output_dtype", 0);
  const auto type = asked == 0 ? ElementType::uint8 : element_type(asked);
  if (!type) refuse("codes of {} are not supported", data_type_name(asked));
  return coded_result(call, 1, call.input(0), *type, read_spread(call));
}

Results convert_dequantize(Call& call) {
  Operand reals = real_input(call, 0, read_spread(call));
  reals.type = element_type(call.integer("output_dtype", 0)).value_or(call.input(1).type);
  return {reals};
}

// Its int32 codes have the product of the scales of inputs 0 and 3.
Operand real_bias(Call& call, const Operand& codes) {
  GraphBuilder& builder = call.builder;
  return builder.multiply(codes, builder.multiply(builder.reshape(call.input(1), {}), call.input(4)));
}

Results convert_q_conv(Call& call) {
  std::vector<Operand> operands{real_input(call, 0), real_input(call, 3, {0})};
  if (const Operand* bias = call.optional_input(8)) operands.push_back(real_bias(call, *bias));
  return coded_result(call, 6, call.delegate("Conv", operands), call.input(0).type);
}

Results convert_q_gemm(Call& call) {
  std::vector<Operand> operands{real_input(call, 0), real_input(call, 3, {call.flag("transB") ? 0 : 1})};
  if (const Operand* bias = call.optional_input(6))
    operands.push_back(call.builder.multiply(real_bias(call, *bias), Operand::scalar(call.real("alpha", 1))));
  const Operand product = call.delegate("Gemm", operands);
  return call.optional_input(7) ? coded_result(call, 7, product, call.input(0).type) : Results{product};
}

Converter two_operands(const char* type, int64_t first_axis, int64_t second_axis) {
  return [=](Call& call) {
    const Operand result =
        call.delegate(type, {real_input(call, 0, {first_axis}), real_input(call, 3, {second_axis})});
    return coded_result(call, 6, result, call.input(0).type);
  };
}

Converter one_operand(const char* type) {
  return [=](Call& call) {
    return coded_result(call, 3, call.delegate(type, {real_input(call, 0)}), call.input(0).type);
  };
}

Converter pool_operand(const char* type) {
  return [=](Call& call) {
    if (!call.flag("channels_last")) return one_operand(type)(call);
    const Operand x = real_input(call, 0);
    if (x.rank() != 4) refuse("channels_last is supported for 2-D windows only");
    const Operand pooled = call.delegate(type, {call.builder.transpose(x, {0, 3, 1, 2})});
    return coded_result(call, 3, call.builder.transpose(pooled, {0, 2, 3, 1}), call.input(0).type);
  };
}

Results convert_q_softmax(Call& call) {
  constexpr int64_t one_axis_since = 13;
  if ((call.integer("opset", call.opset) < one_axis_since) != (call.opset < one_axis_since))
    refuse("its attribute 'opset' is not the model's");
  return one_operand("Softmax")(call);
}

Results convert_q_concat(Call& call) {
  std::vector<Operand> parts{real_input(call, 2)};
  for (size_t index = 5; index < call.input_names().size(); index += 3)
    parts.push_back(real_input(call, index));
  return coded_result(call, 0, call.delegate("Concat", parts), call.input(2).type);
}

Results convert_q_where(Call& call) {
  const Operand chosen = call.delegate("Where", {call.input(0), real_input(call, 1), real_input(call, 4)});
  return coded_result(call, 7, chosen, call.input(1).type);
}

// Each row starts on a byte, whose low bits come first.
Operand unpack_rows(GraphBuilder& builder, const Operand& packed, const Shape& shape, int64_t bits) {
  const Shape& bytes = packed.as_integers().data;
  const int64_t row_bytes = std::ssize(bytes) / shape[0];
  if (std::ssize(bytes) % shape[0] != 0 || row_bytes * 8 < shape[1] * bits)
    refuse("{} bytes do not hold {} codes of {} bits", bytes.size(), shape_text(shape), bits);
  builder.budget.spend_on(shape);
  IntegerTensor codes{shape};
  for (int64_t row = 0; row < shape[0]; ++row) {
    for (int64_t bit = 0; bit < shape[1] * bits; bit += bits)
      codes.data.push_back((bytes[row * row_bytes + bit / 8] >> (bit % 8)) & ((1 << bits) - 1));
  }
  return Operand::constant(std::move(codes), ElementType::uint8);
}

// A product with packed weights, which have a scale for each block of a row.
Results convert_mat_mul_n_bits(Call& call) {
  GraphBuilder& builder = call.builder;
  call.integer("accuracy_level", 0);  // It allows a coarser product.
  const Shape shape{call.required<int64_t>("N"), call.required<int64_t>("K")};
  check_tensor_shape(shape);
  const int64_t bits = call.integer("bits", 4),
                block = std::min(call.required<int64_t>("block_size"), shape[1]);
  if ((bits != 2 && bits != 4 && bits != 8) || block < 1)
    refuse("its weights must have 2, 4 or 8 bits, in blocks");
  const Shape blocks{shape[0], ceil_div(shape[1], block)};
  const Operand codes = unpack_rows(builder, call.input(1), shape, bits);
  const auto spread = [&](const Operand& values) {
    return spread_over(builder, builder.reshape(values, blocks), codes, {1, block});
  };
  Operand zero = Operand::constant(IntegerTensor{{}, {1 << (bits - 1)}}, codes.type);
  if (const Operand* given = call.optional_input(3))
    zero = spread(given->integers ? unpack_rows(builder, *given, blocks, bits) : *given);
  const Operand* bias = call.optional_input(5);
  return {fully_connected(builder, call.input(0), to_reals(builder, codes, {spread(call.input(2)), zero}),
                          bias ? *bias : zero_bias(builder, shape[0]))};
}

// The hardware's scales are fixed, so calibration takes the place of the run-time range.
Results convert_dynamic_quantize(Call& call) {
  if (!call.feeds_only("ConvInteger") && !call.feeds_only("MatMulInteger"))
    refuse("its codes may only go to ConvInteger or MatMulInteger");
  return {call.input(0), Operand::scalar(1), zero_of(ElementType::uint8)};
}

Converter integer_product(const char* type, int64_t weights_axis) {
  return [=](Call& call) {
    const auto centred = [&](size_t index, int64_t axis) {
      const Operand& x = call.input(index);
      if (!is_integer_type(x.type)) {
        call.optional_input(index + 2);  // The zero of DynamicQuantizeLinear.
        return x;
      }
      const Operand* zero = call.optional_input(index + 2);
      return to_reals(
          call.builder, call.builder.as_numbers(x),
          {Operand::scalar(1), zero ? spread_over(call.builder, *zero, x, {axis}) : zero_of(x.type)});
    };
    Operand product = call.delegate(type, {centred(0, -2), centred(1, weights_axis)});
    product.type = ElementType::int32;
    return Results{product};
  };
}

}  // namespace

Converters quantized_converters() {
  Converters table{
      {"ConvInteger", integer_product("Conv", 0)},
      {"DequantizeLinear", convert_dequantize},
      {"DynamicQuantizeLinear", convert_dynamic_quantize},
      {"MatMulInteger", integer_product("MatMul", -1)},
      {"QLinearConv", convert_q_conv},
      {"QLinearMatMul", two_operands("MatMul", -2, -1)},
      {"QuantizeLinear", convert_quantize},
      {"com.microsoft.DequantizeLinear", convert_dequantize},
      {"com.microsoft.MatMulNBits", convert_mat_mul_n_bits},
      {"com.microsoft.QGemm", convert_q_gemm},
      {"com.microsoft.QLinearAdd", two_operands("Add", 1, 1)},
      {"com.microsoft.QLinearAveragePool", pool_operand("AveragePool")},
      {"com.microsoft.QLinearConcat", convert_q_concat},
      {"com.microsoft.QLinearGlobalAveragePool", pool_operand("GlobalAveragePool")},
      {"com.microsoft.QLinearLeakyRelu", one_operand("LeakyRelu")},
      {"com.microsoft.QLinearMul", two_operands("Mul", 1, 1)},
      {"com.microsoft.QLinearSigmoid", one_operand("Sigmoid")},
      {"com.microsoft.QLinearSoftmax", convert_q_softmax},
      {"com.microsoft.QLinearWhere", convert_q_where},
      {"com.microsoft.QuantizeLinear", convert_quantize},
  };
  table.merge(qonnx_converters());
  return table;
}

}  // namespace nngen::onnx_import
