#pragma once

namespace onnx {
class ModelProto;
}

namespace nngen::onnx_import {

// Replaces each call of one of the model's own functions by that function's nodes.
void inline_functions(onnx::ModelProto& model);

}  // namespace nngen::onnx_import
