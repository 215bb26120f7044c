// QONNX's operators, which Brevitas and QKeras export. They round real values and give real values.
#include "import/onnx/qonnx_converters.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "import/quantization.h"

namespace nngen::onnx_import {
namespace {

enum class QuantRounding { half_even, half_up, half_down, floor, ceil, up, down };

// real = scale (code - zero), with codes in low..high.
struct QuantLevels {
  Operand scale, zero;
  float low = 0, high = 0;
};

QuantRounding read_quant_rounding(Call& call, const char* fallback) {
  using enum QuantRounding;
  static const std::map<std::string, QuantRounding> modes{
      {"ROUND", half_even},   {"HALF_EVEN", half_even}, {"HALF_UP", half_up}, {"HALF_DOWN", half_down},
      {"FLOOR", floor},       {"CEIL", ceil},           {"UP", up},           {"DOWN", down},
      {"ROUND_TO_ZERO", down}};
  const std::string text = call.attribute<std::string>("rounding_mode").value_or(fallback);
  const auto found = modes.find(boost::to_upper_copy(text));
  if (found == modes.end()) refuse("the attribute rounding_mode = '{}' is not supported", text);
  return found->second;
}

bool rounds_to_nearest(QuantRounding mode) {
  using enum QuantRounding;
  return mode == half_even || mode == half_up || mode == half_down;
}

int read_bit_width(Call& call, size_t index) {
  const auto widths = call.input(index).as_reals();
  const float bits = widths->data.size() == 1 ? widths->data[0] : 0;
  if (!(bits >= 1 && bits <= 64) || bits != std::floor(bits))
    refuse("its bit width must be one whole number in 1..64");
  return static_cast<int>(bits);
}

Operand float_input(Call& call, size_t index) { return Operand::constant(*call.input(index).as_reals()); }

QuantLevels levels_of(Operand scale, Operand zero, int bits, bool is_signed, bool narrow) {
  const float count = std::ldexp(1.0F, bits), unused = narrow ? 1 : 0;
  return {std::move(scale), std::move(zero), is_signed ? unused - count / 2 : 0,
          is_signed ? count / 2 - 1 : count - 1 - unused};
}

// The narrowest grid that holds all the levels.
std::optional<Grid> grid_for(const QuantLevels& levels) {
  if (element_count(levels.scale.shape) != 1 || element_count(levels.zero.shape) != 1) return std::nullopt;
  const float zero = levels.zero.reals->data[0];
  if (zero != std::floor(zero)) return std::nullopt;
  for (const int bits : {8, 16}) {
    const float half = std::ldexp(1.0F, bits - 1);
    for (const float offset : {0.0F, half}) {
      if (std::min(levels.low, zero) - offset >= -half && std::max(levels.high, zero) - offset < half)
        return Grid{levels.scale.reals->data[0], static_cast<int32_t>(zero - offset), bits};
    }
  }
  return std::nullopt;
}

Operand clipped(GraphBuilder& builder, const Operand& x, float low, float high) {
  return builder.apply(Unary{Unary::Kind::clip, low, high}, {x});
}

Operand whole_steps(GraphBuilder& builder, const Operand& x, QuantRounding mode) {
  using Kind = Unary::Kind;
  const auto by_sign = [&](Kind positive, Kind negative, float shift) {
    const Operand above = builder.add(clipped(builder, x, 0, INFINITY), Operand::scalar(shift));
    const Operand whole_above = builder.apply(Unary{positive}, {above});
    const Operand below = builder.add(clipped(builder, x, -INFINITY, 0), Operand::scalar(-shift));
    return builder.add(whole_above, builder.apply(Unary{negative}, {below}));
  };
  switch (mode) {
    case QuantRounding::half_up:
      return by_sign(Kind::floor, Kind::ceil, 0.5);
    case QuantRounding::half_down:
      return by_sign(Kind::ceil, Kind::floor, -0.5);
    case QuantRounding::up:
      return by_sign(Kind::ceil, Kind::floor, 0);
    case QuantRounding::down:
      return by_sign(Kind::floor, Kind::ceil, 0);
    case QuantRounding::floor:
      return builder.apply(Unary{Kind::floor}, {x});
    case QuantRounding::ceil:
      return builder.apply(Unary{Kind::ceil}, {x});
    case QuantRounding::half_even:
      break;
  }
  return builder.apply(Unary{Kind::round}, {x});
}

Operand steps_of(GraphBuilder& builder, const Operand& x, const Operand& scale, const Operand& zero) {
  return builder.add(builder.binary(Binary::Kind::divide, x, scale), zero);
}

Operand reals_of_steps(GraphBuilder& builder, const Operand& steps, const QuantLevels& levels) {
  Operand reals = builder.multiply(builder.binary(Binary::Kind::subtract, steps, levels.zero), levels.scale);
  reals.was_quantized = reals.is_constant();
  const std::optional<Grid> grid = grid_for(levels);
  return grid && !reals.is_constant() ? builder.apply(grid->rounding(), {reals}) : reals;
}

Operand round_steps(GraphBuilder& builder, const Operand& steps, const QuantLevels& levels,
                    QuantRounding mode) {
  if (steps.is_constant() || !rounds_to_nearest(mode))
    return whole_steps(builder, clipped(builder, steps, levels.low, levels.high), mode);
  const std::optional<Grid> unit =
      grid_for({Operand::scalar(1), Operand::scalar(0), levels.low, levels.high});
  if (!unit) refuse("the hardware holds computed values in 16 bits at most; quantize them to fewer");
  return round_within(builder, steps, *unit, levels.low, levels.high);
}

// 1 from zero up, and -1 below.
Operand bipolar_steps(GraphBuilder& builder, const Operand& x) {
  // The table that rounds to a grid has an exact threshold, and needs no calibration. The gain makes every
  // step of a sum show in it.
  const Operand gain = Operand::scalar(65536);
  const Operand below =
      x.is_constant()
          ? builder.apply(Unary{Unary::Kind::floor}, {x})
          : builder.apply(Grid{}.rounding(), {builder.add(builder.multiply(x, gain), Operand::scalar(-0.5))});
  return builder.add(builder.multiply(clipped(builder, below, -1, 0), Operand::scalar(2)),
                     Operand::scalar(1));
}

Operand read_quant_scale(Call& call, size_t index) {
  check_scales(call.input(index), call.input_names()[index], call.input_names()[0]);
  return float_input(call, index);
}

Results convert_quant(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand& x = call.input(0);
  const int bits = read_bit_width(call, 3);
  const bool is_signed = call.flag("signed", true);
  QuantLevels levels =
      levels_of(read_quant_scale(call, 1), float_input(call, 2), bits, is_signed, call.flag("narrow", true));
  const QuantRounding mode = read_quant_rounding(call, "ROUND");
  const bool is_bipolar = bits == 1 && is_signed;
  if (const auto grid = grid_for(levels);
      grid && !is_bipolar && !x.is_constant() && rounds_to_nearest(mode)) {
    const float zero = levels.zero.reals->data[0];
    const int rank = std::max({x.rank(), levels.scale.rank(), levels.zero.rank()});
    return {round_within(builder, builder.with_rank(x, rank), *grid, grid->scale * (levels.low - zero),
                         grid->scale * (levels.high - zero))};
  }
  const Operand steps = steps_of(builder, x, levels.scale, levels.zero);
  if (!is_bipolar) return {reals_of_steps(builder, round_steps(builder, steps, levels, mode), levels)};
  return {reals_of_steps(builder, bipolar_steps(builder, steps), {levels.scale, levels.zero, -1, 1})};
}

Results convert_bipolar_quant(Call& call) {
  const QuantLevels levels{read_quant_scale(call, 1), Operand::scalar(0), -1, 1};
  return {reals_of_steps(call.builder, bipolar_steps(call.builder, call.input(0)), levels)};
}

// Drops the low bits of codes. Its second version names the result's scale, and clips.
Results convert_trunc(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand scale = read_quant_scale(call, 1), zero = float_input(call, 2);
  const int input_bits = read_bit_width(call, 3);
  QuantLevels levels;
  Operand divisor;
  if (call.optional_input(5)) {
    const Operand result_scale = read_quant_scale(call, 4);
    FloatTensor ratios = *builder.binary(Binary::Kind::divide, result_scale, scale).as_reals();
    for (float& ratio : ratios.data) ratio = std::exp2(std::nearbyint(std::log2(ratio)));
    divisor = Operand::constant(std::move(ratios));
    levels = levels_of(result_scale, builder.binary(Binary::Kind::divide, zero, divisor),
                       read_bit_width(call, 5), call.flag("signed", true), call.flag("narrow"));
  } else {
    const int bits = read_bit_width(call, 4);
    divisor = Operand::scalar(std::ldexp(1.0F, input_bits - bits));
    levels = levels_of(scale, zero, bits + 1, true, false);  // Its codes may be signed or not.
  }
  const QuantRounding mode = read_quant_rounding(call, "FLOOR");
  Operand steps = steps_of(builder, call.input(0), scale, zero);
  if (steps.is_constant()) steps = whole_steps(builder, steps, QuantRounding::half_even);
  if (steps.is_constant() || rounds_to_nearest(mode)) {
    steps = round_steps(builder, builder.binary(Binary::Kind::divide, steps, divisor), levels, mode);
    return {reals_of_steps(builder, steps, levels)};
  }
  if (mode != QuantRounding::floor && mode != QuantRounding::ceil)
    refuse("computed values can be truncated only with the rounding_mode FLOOR, CEIL or ROUND");
  // For a whole n, floor(n / d) is the nearest to (n + 1/2) / d - 1/2, which is never a tie.
  const float half = mode == QuantRounding::floor ? 0.5F : -0.5F;
  steps = steps_of(builder, builder.add(steps, Operand::scalar(half)), divisor, Operand::scalar(-half));
  return {reals_of_steps(builder, round_steps(builder, steps, levels, QuantRounding::half_even), levels)};
}

}  // namespace

Converters qonnx_converters() {
  return {
      {"qonnx.custom_op.general.BipolarQuant", convert_bipolar_quant},
      {"qonnx.custom_op.general.IntQuant", convert_quant},
      {"qonnx.custom_op.general.Quant", convert_quant},
      {"qonnx.custom_op.general.Trunc", convert_trunc},
  };
}

}  // namespace nngen::onnx_import
