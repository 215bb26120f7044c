#pragma once

#include "import/import.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

// Refuses with one message that lists all the nodes which it cannot convert.
Graph convert_model(const ParsedModel& model, const ImportOptions& options);

}  // namespace nngen::onnx_import
