#pragma once

#include "import/onnx/model.h"

namespace nngen::tflite_import {

// The main subgraph of a .tflite file, in ONNX's operators and under the file's own names.
onnx_import::ParsedModel read_model(const std::string& bytes, ImportBudget budget = {});

}  // namespace nngen::tflite_import
