#pragma once

#include "import/onnx/model.h"

namespace nngen::onnx_import {

// The nodes that the named tensors need, each after those that it reads, and otherwise in the file's order.
// Refuses a cycle, a name that nothing defines and a name defined twice.
std::vector<const ModelNode*> needed_nodes(const ParsedModel& model, const std::vector<std::string>& tensors);

}  // namespace nngen::onnx_import
