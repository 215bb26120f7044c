#pragma once

#include "import/import.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

// Leaves to the host what the hardware cannot run, and what the options send there. ONNX Runtime is
// started only for such a model.
ImportedModel split_model(const ParsedModel& model, const ImportOptions& options, HostClient& host);

}  // namespace nngen::onnx_import
