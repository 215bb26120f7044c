#pragma once

#include "import/import.h"
#include "import/onnx/model.h"
#include "nngen/error.h"

namespace nngen::onnx_import {

// Lists the nodes that the hardware cannot run.
struct UnsupportedNodes : InputError {
  using InputError::InputError;
};

// For the accelerator alone.
Graph convert_model(const ParsedModel& model, const ImportOptions& options);

}  // namespace nngen::onnx_import
