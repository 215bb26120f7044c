#pragma once

#include <optional>

#include "import/operand.h"
#include "import/tflite/format.h"

namespace nngen::tflite_import {

// Booleans are held as uint8, and 4-bit integers as int8.
std::optional<ElementType> element_type(format::Type type);

// The tensor's elements, from the bytes of its buffer. A sparse tensor comes out dense.
Operand decode_constant(const format::Tensor& tensor, std::string_view bytes);

}  // namespace nngen::tflite_import
