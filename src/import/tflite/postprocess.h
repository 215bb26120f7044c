#pragma once

#include "import/tflite/tensors.h"

namespace nngen::tflite_import {

// The subgraph's outputs. Those of a TFLite_Detection_PostProcess give way to the two tensors that it reads,
// and `metadata` gets what the decoder needs to do its work.
Shape outputs_before_postprocess(const format::File& file, const format::Subgraph& graph,
                                 FileTensors& tensors, Metadata& metadata);

}  // namespace nngen::tflite_import
