#include "import/quantization.h"

#include "base/error.h"
#include "ops/rows.h"

namespace nngen {
namespace {

bool is_code_type(ElementType type) {
  return type == ElementType::int8 || type == ElementType::uint8 || type == ElementType::int16;
}

// The codes themselves, as numbers.
Grid unit_grid(ElementType type) { return {1, -code_offset(type), type == ElementType::int16 ? 16 : 8}; }

// Nothing for a scale on each channel, or for 16 bits with a zero point, which the hardware does not hold.
std::optional<Grid> single_grid(const CodeMeaning& meaning) {
  const ElementType type = meaning.zero_point.type;
  if (!is_code_type(type) || element_count(meaning.scale.shape) != 1 ||
      element_count(meaning.zero_point.shape) != 1)
    return std::nullopt;
  const Grid grid{meaning.scale.as_reals()->data[0],
                  static_cast<int32_t>(meaning.zero_point.as_integers().data[0]) - code_offset(type),
                  unit_grid(type).bits};
  return grid.bits == 16 && grid.zero_point != 0 ? std::nullopt : std::optional(grid);
}

Operand as_floats(const Operand& constant) { return Operand::constant(*constant.as_reals()); }

}  // namespace

Operand to_codes(GraphBuilder& builder, const Operand& reals, const CodeMeaning& meaning) {
  const ElementType type = meaning.zero_point.type;
  if (!is_code_type(type)) refuse("codes must be int8, uint8 or int16");
  const std::optional<Grid> grid = single_grid(meaning);
  if (grid && !reals.is_constant()) {
    Operand codes = builder.apply(grid->rounding(), {reals});
    codes.type = type;
    codes.coding = std::make_shared<Coding>(Coding{grid, type});
    return codes;
  }
  Operand steps = builder.binary(Binary::Kind::divide, reals, as_floats(meaning.scale));
  if (steps.is_constant()) {  // An odd zero point would turn a tie the other way.
    FloatTensor whole = *steps.as_reals();
    for (float& step : whole.data) {
      if (std::isnan(step)) refuse("a constant holds a NaN, which has no code");
      step = std::nearbyint(step);
    }
    steps = Operand::constant(std::move(whole));
  }
  Operand codes =
      builder.apply(unit_grid(type).rounding(), {builder.add(steps, as_floats(meaning.zero_point))});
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
