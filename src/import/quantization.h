#pragma once

#include "import/builder.h"

// Between real values and a quantized model's codes.
namespace nngen {

// real = scale (code - zero_point). Both are constants that broadcast with the tensor; the zero point has the
// codes' type.
struct CodeMeaning {
  Operand scale, zero_point;
};

Operand to_codes(GraphBuilder& builder, const Operand& reals, const CodeMeaning& meaning);
Operand to_reals(GraphBuilder& builder, const Operand& codes, const CodeMeaning& meaning);

}  // namespace nngen
