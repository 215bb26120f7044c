#include "import/quantization.h"

#include "base/error.h"
#include "base/rounding.h"
#include "base/rows.h"

namespace nngen {
namespace {

// 0 for a type that holds no codes.
int code_bits(ElementType type) {
  using enum ElementType;
  if (type == int4 || type == uint4) return 4;
  if (type == int8 || type == uint8) return 8;
  return type == int16 || type == uint16 ? 16 : 0;
}

bool is_code_type(ElementType type) { return code_bits(type) > 0; }

// The codes themselves, as numbers.
Grid unit_grid(ElementType type) {
  return {1, -code_offset(stored_type(type)), std::max(code_bits(type), 8)};
}

// Nothing for a scale on each channel.
std::optional<Grid> single_grid(const CodeMeaning& meaning) {
  const ElementType type = meaning.zero_point.type;
  if (!is_code_type(type) || element_count(meaning.scale.shape) != 1 ||
      element_count(meaning.zero_point.shape) != 1)
    return std::nullopt;
  const Grid unit = unit_grid(type);
  return Grid{meaning.scale.as_reals()->data[0],
              static_cast<int32_t>(meaning.zero_point.as_integers().data[0]) + unit.zero_point, unit.bits};
}

// To those codes of the grid that the type has.
Operand round_to_type(GraphBuilder& builder, const Operand& x, const Grid& grid, ElementType type) {
  if (code_bits(type) == grid.bits) return builder.apply(grid.rounding(), {x});
  const int32_t lowest = (type == ElementType::int4 ? -8 : 0) + unit_grid(type).zero_point - grid.zero_point;
  return round_within(builder, x, grid, grid.scale * static_cast<float>(lowest),
                      grid.scale * static_cast<float>(lowest + 15));
}

Operand as_floats(const Operand& constant) { return Operand::constant(*constant.as_reals()); }

}  // namespace

void check_scales(const Operand& scales, const std::string& name, const std::string& tensor) {
  const auto values = scales.as_reals();
  for (const float value : values->data) {
    if (value > 0 && std::isfinite(value)) continue;
    throw DamagedModel(fmt::format(
        "the scale '{}' of the tensor '{}' is {}, and must be a positive number; quantize the model again",
        name, tensor, value));
  }
}

Operand round_within(GraphBuilder& builder, const Operand& x, const Grid& grid, float low, float high) {
  const bool narrows = low > grid.low() || high < grid.high();
  return builder.apply(grid.rounding(),
                       {narrows ? builder.apply(Unary{Unary::Kind::clip, low, high}, {x}) : x});
}

Operand to_codes(GraphBuilder& builder, const Operand& reals, const CodeMeaning& meaning) {
  const ElementType type = meaning.zero_point.type;
  if (!is_code_type(type)) refuse("codes must be integers of 4, 8 or 16 bits");
  const std::optional<Grid> grid = single_grid(meaning);
  if (grid && !reals.is_constant()) {
    Operand codes = round_to_type(builder, reals, *grid, type);
    codes.type = type;
    codes.coding = std::make_shared<Coding>(Coding{grid, stored_type(type)});
    return codes;
  }
  Operand steps = builder.binary(Binary::Kind::divide, reals, as_floats(meaning.scale));
  if (steps.is_constant()) {  // An odd zero point would turn a tie the other way.
    FloatTensor whole = *steps.as_reals();
    for (float& step : whole.data) {
      if (std::isnan(step)) refuse("a constant holds a NaN, which has no code");
      step = nearest_whole(step);
    }
    steps = Operand::constant(std::move(whole));
  }
  Operand codes =
      round_to_type(builder, builder.add(steps, as_floats(meaning.zero_point)), unit_grid(type), type);
  codes.type = type;
  return codes.is_constant() ? Operand::constant(cast_tensor<int64_t>(*codes.as_reals()), type) : codes;
}

Operand to_reals(GraphBuilder& builder, const Operand& codes, const CodeMeaning& meaning) {
  if (!is_integer_type(codes.type)) refuse("its codes are not integers");
  const std::optional<Grid> grid = single_grid(meaning);
  Operand reals = codes;
  if (grid && codes.type == meaning.zero_point.type && builder.holds_reals(codes, *grid)) {
    reals.coding = nullptr;
  } else {
    if (!codes.is_constant() && is_code_type(codes.type))
      reals = builder.apply(unit_grid(codes.type).rounding(), {codes});
    reals = builder.multiply(builder.binary(Binary::Kind::subtract, reals, meaning.zero_point),
                             as_floats(meaning.scale));
  }
  reals.type = ElementType::float32;
  reals.was_quantized = codes.is_constant();
  return grid && !codes.is_constant() ? builder.apply(grid->rounding(), {reals}) : reals;
}

}  // namespace nngen
