#pragma once

#include "import/onnx/call.h"

namespace nngen::onnx_import {

Converters qonnx_converters();  // A part of quantized_converters().

}  // namespace nngen::onnx_import
