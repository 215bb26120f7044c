#pragma once

#include "import/builder.h"

// Between real values and a quantized model's codes.
namespace nngen {

// real = scale (code - zero_point). Both are constants that broadcast with the tensor; the zero point has the
// codes' type.
struct CodeMeaning {
  Operand scale, zero_point;
};

// Codes of 4 bits are held in bytes, in the hardware and at the ports.
constexpr ElementType stored_type(ElementType type) {
  if (type == ElementType::int4) return ElementType::int8;
  return type == ElementType::uint4 ? ElementType::uint8 : type;
}

// Refuses a scale that is not a positive number.
void check_scales(const Operand& scales, const std::string& name, const std::string& tensor);

// To the grid's real values between two of them.
Operand round_within(GraphBuilder& builder, const Operand& x, const Grid& grid, float low, float high);

Operand to_codes(GraphBuilder& builder, const Operand& reals, const CodeMeaning& meaning);
Operand to_reals(GraphBuilder& builder, const Operand& codes, const CodeMeaning& meaning);

}  // namespace nngen
