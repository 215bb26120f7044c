#pragma once

#include <string_view>

#include "import/onnx/model.h"

namespace nngen::darknet_import {

// The text of a .cfg file and the bytes of its .weights file, in ONNX's operators.
onnx_import::ParsedModel read_model(const std::string& config, std::string_view weights,
                                    ImportBudget budget = {});

}  // namespace nngen::darknet_import
