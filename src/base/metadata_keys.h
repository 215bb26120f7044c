#pragma once

// What the readers add to a model's Metadata, beside the keys that the file itself has.
namespace nngen::metadata_key {

constexpr const char* attached_file = "file:";  // Followed by its name.
// JSON: the tensors, options and anchors of a TFLite_Detection_PostProcess that was cut off.
constexpr const char* ssd_postprocess = "tflite:postprocess";

}  // namespace nngen::metadata_key
