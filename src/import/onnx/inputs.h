#pragma once

#include "import/import.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

// Refuses a shape that is given for no input of the model.
void check_input_options(const ParsedModel& model, const ImportOptions& options);

// The declared shape, with its dynamic dimensions fixed.
Shape static_input_shape(const ModelPort& input, const ImportOptions& options);

}  // namespace nngen::onnx_import
